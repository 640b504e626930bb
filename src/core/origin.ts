// Every text in a report says where it came from, by being of one of these types or by lying inside one. The build
// refuses a bare `string`, and `store/audience.ts` decides by the origin who may read it.

import type { JsonObject } from "./json.js";

/**
 * An id, a tool, a path, a command or a digest: what something is called, and not what was said.
 * @origin names
 */
export type Name = string;

/**
 * routecheck's own words. They quote others only as far as the report's audience allows.
 * @origin routecheck
 */
export type Sentence = string;

/**
 * A part of a suite in its own syntax, which mixes names with content.
 * @origin suite
 */
export type Written = JsonObject;

/**
 * What a user, a tool or a model said, or what a model was told.
 * @origin content
 */
export type Content<T = string> = T;

/**
 * What comes from a log that git does not track, or may repeat one.
 * @origin private-log
 */
export type Private<T = string> = T;

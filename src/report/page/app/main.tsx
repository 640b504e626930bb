// Runs in the browser. Everything from the report is set as text, never as markup.
import { render } from "preact";
import type { PageData } from "../data.js";
import { Page } from "./page.js";

const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");
render(<Page data={data} />, document.getElementById("page") ?? document.body);

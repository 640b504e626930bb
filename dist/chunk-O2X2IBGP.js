import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a}from"./chunk-IQ52ALIL.js";import"./chunk-U32M6YZM.js";import"./chunk-I4VLYJW4.js";import"./chunk-ZQR7AGCB.js";import"./chunk-JYA7VPJL.js";import"./chunk-I3EB56J4.js";import"./chunk-2FSGLEV5.js";import"./chunk-3PYM57NE.js";import"./chunk-4OTMHKU4.js";export{a as toHtml};

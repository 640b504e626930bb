import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a}from"./chunk-N4LPZGPQ.js";import"./chunk-KDK32NQD.js";import"./chunk-WLQVABTY.js";import"./chunk-ZQR7AGCB.js";import"./chunk-FFAHKTRO.js";import"./chunk-5T3EZP25.js";import"./chunk-2FSGLEV5.js";import"./chunk-3PYM57NE.js";import"./chunk-4OTMHKU4.js";export{a as toHtml};

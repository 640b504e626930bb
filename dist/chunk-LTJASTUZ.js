import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-XPWPNJVP.js";import"./chunk-MGPWSVZW.js";import"./chunk-SOX6TRR6.js";import"./chunk-F342GWHJ.js";import"./chunk-7SUFPW6A.js";export{a as compileTypeScript,b as enableTypeScript};

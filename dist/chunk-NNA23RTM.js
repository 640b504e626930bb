import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-D5HF6HQO.js";import"./chunk-DN3T7EEL.js";import"./chunk-HSORZU3R.js";import"./chunk-FARFYGU4.js";import"./chunk-7SUFPW6A.js";export{a as compileTypeScript,b as enableTypeScript};

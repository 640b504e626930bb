import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-YIMEXNCI.js";import"./chunk-MGPWSVZW.js";import"./chunk-QJUFGWBV.js";import"./chunk-XR2F66TW.js";import"./chunk-7SUFPW6A.js";export{a as compileTypeScript,b as enableTypeScript};

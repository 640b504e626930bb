import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-CFMIO6W7.js";import"./chunk-MGPWSVZW.js";import"./chunk-PCYNL45S.js";import"./chunk-NSSG52VZ.js";import"./chunk-7SUFPW6A.js";export{a as compileTypeScript,b as enableTypeScript};

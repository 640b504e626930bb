import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-EKVMITRH.js";import"./chunk-MGPWSVZW.js";import"./chunk-HZFQFKNH.js";import"./chunk-KLII5AR5.js";import"./chunk-7SUFPW6A.js";export{a as compileTypeScript,b as enableTypeScript};

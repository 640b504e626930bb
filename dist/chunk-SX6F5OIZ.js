import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-3VFDTXAE.js";import"./chunk-MGPWSVZW.js";import"./chunk-XTNWLXZC.js";import"./chunk-3YN5AORW.js";import"./chunk-F342GWHJ.js";import"./chunk-7SUFPW6A.js";export{a as compileTypeScript,b as enableTypeScript};

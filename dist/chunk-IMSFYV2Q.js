import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-3RTXXJNG.js";import"./chunk-DN3T7EEL.js";import"./chunk-KHDVUKD5.js";import"./chunk-ES6TQPAC.js";import"./chunk-4OTMHKU4.js";export{a as compileTypeScript,b as enableTypeScript};

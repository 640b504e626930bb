import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a}from"./chunk-7VEX6E4C.js";import"./chunk-UDZLVIK2.js";import"./chunk-KCSKT5JE.js";import"./chunk-ZQR7AGCB.js";import"./chunk-5B5DEZLJ.js";import"./chunk-FKSHGUGR.js";import"./chunk-NSSG52VZ.js";import"./chunk-562QV5EV.js";import"./chunk-4OTMHKU4.js";export{a as toHtml};

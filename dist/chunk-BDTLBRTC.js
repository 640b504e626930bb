import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a}from"./chunk-TJWS3QGY.js";import"./chunk-2SEY6LRB.js";import"./chunk-CGJSHPCG.js";import"./chunk-JCZF474V.js";import"./chunk-SLNKE2PW.js";import"./chunk-4OTMHKU4.js";export{a as runProcess};

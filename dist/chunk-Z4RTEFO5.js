import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a}from"./chunk-F2WNFIOT.js";import"./chunk-IBSFOEIF.js";import"./chunk-JCZF474V.js";import"./chunk-2FSGLEV5.js";import"./chunk-4OTMHKU4.js";export{a as runProcess};

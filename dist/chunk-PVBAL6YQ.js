import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{$a as a}from"./chunk-UDH4S2GH.js";import"./chunk-DT3R7FAW.js";import"./chunk-7SUFPW6A.js";export{a as BetaMessageStream};

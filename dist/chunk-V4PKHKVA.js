import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a}from"./chunk-U64LIONH.js";import"./chunk-HD2FRLYR.js";import"./chunk-JAC2UO77.js";import"./chunk-ZQR7AGCB.js";import"./chunk-YWTPZZAO.js";import"./chunk-ONG4UG52.js";import"./chunk-NSSG52VZ.js";import"./chunk-562QV5EV.js";import"./chunk-4OTMHKU4.js";export{a as toHtml};

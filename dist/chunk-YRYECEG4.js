import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a}from"./chunk-XDCU4XIC.js";import"./chunk-5M2WWGPC.js";import"./chunk-4IBN2UPK.js";import"./chunk-QJGVTCSJ.js";import"./chunk-F342GWHJ.js";import"./chunk-7SUFPW6A.js";export{a as toHtml};

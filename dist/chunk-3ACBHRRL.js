import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as t}from"./chunk-QJGVTCSJ.js";function s(o){for(let[r,e]of Object.entries(o)){if(!t(e))continue;let n=/schema$/i.test(r)&&e.properties?e:s(e);if(n)return n}}export{s as a};

import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{n,s as t}from"./chunk-INFLOLQG.js";var i="traffic",a=e=>"tool"in e?`${e.turn} ${e.tool}`:e.turn,l=e=>t(e).slice(0,12);function g({opening:e}){let o=e.map(({text:r})=>r);return{said:o.join(`
`),salt:t(n(["salt",o]))}}export{i as a,a as b,l as c,g as d};

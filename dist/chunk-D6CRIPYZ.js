import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{f as o,n as r,s as t}from"./chunk-INFLOLQG.js";var l="traffic",d=e=>[e.turn,"tool"in e&&e.tool,e.kind,e.isEdited&&"edited"].filter(Boolean).join(" "),c=e=>t(e).slice(0,12);function g({opening:e,request:i}){let n=[...o(i?.system),...e.map(({text:s})=>s)];return{said:n.join(`
`),salt:t(r(["salt",n]))}}export{l as a,d as b,c,g as d};

import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{u as o}from"./chunk-3PYM57NE.js";var u=24;function l({stderr:e,env:s}){let i=e.isTTY===!0&&!s.CI&&s.TERM!=="dumb",n=0,c=0;return{update({done:t,total:r,modelCalls:f}){let p=()=>`${t}/${o(r,"case")} \xB7 ${o(f,"model call")}`;if(i){if(t===r||Date.now()-n>80){n=Date.now();let a=Math.round(u*t/Math.max(1,r));e.write(`\r\x1B[K${`${"\u2588".repeat(a)}${"\u2591".repeat(u-a)} ${p()}`.slice(0,(e.columns||80)-1)}`)}}else{if(Math.floor(4*t/r)<=c||r===0)return;c=Math.floor(4*t/r),e.write(`${p()}
`)}},clear:()=>{e.write(i?"\r\x1B[K":`
`)}}}export{l as a};

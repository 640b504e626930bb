import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var i=(e,{at:t,before:n,after:r})=>e.slice(0,t)+n+e.slice(t+r.length),o=(e,t)=>t.reduceRight(i,e);export{i as a,o as b};

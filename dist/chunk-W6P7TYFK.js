import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var r="loss:suite",o=(t,n)=>`loss:${t}:${n}`,e=t=>/^loss:(suite$|tag:.|near:.)/.test(t),i=t=>t.split(":")[1],p=t=>t.split(":").slice(2).join(":")||void 0,a=(t,n)=>[r,...n.map(s=>o("near",s)),...[...new Set(t)].map(s=>o("tag",s))],g="schema:";export{r as a,e as b,i as c,p as d,a as e,g as f};

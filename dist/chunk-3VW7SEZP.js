import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var n=["quick","normal","thorough"],r="normal",e=(o,t)=>n.indexOf(o)<n.indexOf(t),f=o=>n.find(t=>t===String(o).toLowerCase());export{r as a,e as b,f as c};

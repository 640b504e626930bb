import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var t=["weakened","regressed","error","drifted","failing","unchanged","flaky","fixed","passed"],r=e=>t.indexOf(e),n=({status:e})=>e==="regressed"||e==="weakened",o=e=>e.critical&&e.undecided===!0,a=(e,s)=>2*e>s;export{r as a,n as b,o as c,a as d};

import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var r=({moves:e,broken:t,mended:o})=>e.length+t.length+o.length>0;export{r as a};

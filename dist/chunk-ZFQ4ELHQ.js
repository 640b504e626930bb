import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var e="1.0.0";var o=e;export{o as a};

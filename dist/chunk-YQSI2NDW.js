import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var s={fileBytes:67108864,reportBytes:524288e3,responseBytes:33554432,agentOutputBytes:8388608,transcriptCharacters:16777216,nesting:100,aliasValues:5e6,extendsChain:16,patternMs:1e3,turns:12},e=t=>`${t/1048576} MiB`;export{s as a,e as b};

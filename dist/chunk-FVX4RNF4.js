import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var s=({start:t,end:e})=>+(t===e),l=t=>t.toSorted((e,r)=>e.start-r.start||s(r)-s(e));function p(t,e){let r="",n=0;for(let{start:i,end:c,text:o}of l(e))i<n||(r+=t.slice(n,i)+o,n=c);return r+t.slice(n)}export{l as a,p as b};

import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{EventEmitter as o}from"node:events";var t=new o;function i(e){if(t.listenerCount("read")>0)for(let n of e())t.emit("read",n)}export{t as a,i as b};

import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{T as a,U as b}from"./chunk-G65ZWIQ2.js";import"./chunk-7SUFPW6A.js";export{b as ChatCompletionStream,a as makeChatCompletionReadableStreamMessageChunk};

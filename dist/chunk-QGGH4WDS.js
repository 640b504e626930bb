import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var i=n=>`\\u${n.charCodeAt(0).toString(16).padStart(4,"0")}`,s=n=>n.replace(new RegExp("[^\\P{Cc}\\n\\t]|[\\u202a-\\u202e\\u2066-\\u2069\\u2028\\u2029\\ufffe\\uffff]|\\p{Cs}","gu"),i),o=n=>s(n.replace(/\s*[\r\n]\s*/g," ")),p=n=>n.replace(/^(\s*):(?=:)/gm,"$1:\u200B").replace(/##(?=\w*\[)/g,"#\u200B#"),g={"&":"&amp;","<":"&lt;",">":"&gt;",'"':"&quot;","'":"&#39;"},a=n=>s(n).replace(/[&<>"']/g,t=>g[t]??"");function u(n){return o(n).trim().replace(/[\\`*[\]|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+=#]|(?<=^\d+)[.)]/gu,"\\$&").replace(/[&<>]/g,t=>g[t]??"").replace(/@|#(?=\d)|:(?=\/\/|:|[\w+-]+:)|\bwww(?=\.)|\bGH-(?=\d)/gi,"$&\u200B")}var c=(n,t)=>"`".repeat((n.match(/`+/g)??[]).reduce((r,e)=>Math.max(r,e.length+1),t));function l(n){let t=o(n).trim()||" ",r=c(t,1);return r.length>1?`${r} ${t} ${r}`:`\`${t}\``}function $(n,t){let r=n.map(o).join(`
`),e=c(r,3);return`${e}${t}
${r}
${e}`}function d(n,t){let r=c(n,3);return`${r}${t}
${s(n.replaceAll(`\r
`,`
`).replace(/\r$/,""))}
${r}`}var f=(n,t)=>`<details><summary>${n}</summary>

${t}

</details>`;export{i as a,s as b,o as c,p as d,a as e,u as f,l as g,$ as h,d as i,f as j};

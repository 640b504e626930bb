import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var s=n=>n.replace(new RegExp("[^\\P{Cc}\\n\\t]|[\\u202a-\\u202e\\u2066-\\u2069\\u2028\\u2029\\ufffe\\uffff]|\\p{Cs}","gu"),t=>`\\u${t.charCodeAt(0).toString(16).padStart(4,"0")}`),o=n=>s(n.replace(/\s*[\r\n]\s*/g," ")),i=n=>n.replace(/^(\s*):(?=:)/gm,"$1:\u200B").replace(/##(?=\w*\[)/g,"#\u200B#"),g={"&":"&amp;","<":"&lt;",">":"&gt;",'"':"&quot;","'":"&#39;"},p=n=>s(n).replace(/[&<>"']/g,t=>g[t]??"");function a(n){return o(n).trim().replace(/[\\`*[\]|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+=#]|(?<=^\d+)[.)]/gu,"\\$&").replace(/[&<>]/g,t=>g[t]??"").replace(/@|#(?=\d)|:(?=\/\/|:|[\w+-]+:)|\bwww(?=\.)|\bGH-(?=\d)/gi,"$&\u200B")}var c=(n,t)=>"`".repeat((n.match(/`+/g)??[]).reduce((r,e)=>Math.max(r,e.length+1),t));function u(n){let t=o(n).trim()||" ",r=c(t,1);return r.length>1?`${r} ${t} ${r}`:`\`${t}\``}function l(n,t){let r=n.map(o).join(`
`),e=c(r,3);return`${e}${t}
${r}
${e}`}function $(n,t){let r=c(n,3);return`${r}${t}
${s(n.replaceAll(`\r
`,`
`).replace(/\r$/,""))}
${r}`}var f=(n,t)=>`<details><summary>${n}</summary>

${t}

</details>`;export{s as a,o as b,i as c,p as d,a as e,u as f,l as g,$ as h,f as i};

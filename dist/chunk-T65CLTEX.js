import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{c as W,d as Y,e as q}from"./chunk-UDZLVIK2.js";import{b as N,c as O,d as b,f as C,g as I,h as L,j as M,k as B,m as D,n as F,o as S,p as A,q as R,r as E,s as P,t as U,u as _,v as z,x as V}from"./chunk-KCSKT5JE.js";import{e as r,f as p,g as v}from"./chunk-ZQR7AGCB.js";import{k as a,m as x}from"./chunk-FKSHGUGR.js";var nn={pass:"\u2705",blocked:"\u274C",inconclusive:"\u26A0\uFE0F"},y=30,f=n=>p(a(n,100)),J=n=>n.length>0?v(n.map(({sign:e,text:i})=>`${e} ${i}`),"diff"):"",g=(...n)=>n.filter(Boolean).join(`

`),T=n=>n.slice(0,y).join(", ")+(n.length>y?` and ${n.length-y} more`:""),K=n=>r(a(I(n),80));function en(n){let e=Y(n);if(!e)return;let i=(c,s)=>`| ${[c,...s].join(" | ")} |`,o=q(n,e,r,c=>p(c.replace(/\W/g,"")));return[i("",e.dimensions.map(b)),i("---",e.dimensions.map(()=>"---")),...e.base?[i(o,e.base)]:[],i("this change",e.head)].join(`
`)}function G(n,e){let i=e[0]?S(n,e[0]):[];if(i.length===0)return"";let o=i.map(s=>F(s,f)+(s.location?` (${r(a(C(s.location),200))})`:"")),c=e.length>1?` of the ${e.length} cases below`:"";return g(`**Cause${c}:** ${o.join(" and ")}.`,...i.map(s=>J(O(s))))}function H(n,e,i){let o=[...e.findings.slice(0,4).map(c=>c.message),...(e.hints??[]).slice(0,5),...e.reason?[e.reason]:[]];return g(`#### ${[f(e.id),...D(e)].join(" \xB7 ")}`,e.prompt.trim()&&`> ${r(a(e.prompt,300))}`,J(N(e)),o.map(c=>`- ${r(a(c,400))}`).join(`
`),`${R(n,e,K(n))} Reproduce: ${p(a(E(n,e),400))}`.trim(),i)}function tn(n){return A(M(n.cases).filter(B)).flatMap(e=>e.map((i,o)=>e.length===1?H(n,i,G(n,e)):g(o===0&&`---

${G(n,e)}`,H(n,i,""),o===e.length-1&&"---")))}function sn(n,{title:e="Tool routing",advice:i=[]}){let{acceptance:o,incomplete:c,warnings:s}=n,m=n.cases.filter(t=>t.accepted&&!t.holdout).map(t=>f(t.id)),u=P(n).map(t=>`${f(t.id)} (${t.why})`),$=o?.by?` by ${p(a(o.by,60))}`:"";return g(`### ${nn[n.verdict]} ${r(a(e,200))}: ${L(n)}`,en(n),c&&r(a(c,1500)),...U(n).slice(0,4).map(([t,d])=>{let[w="",...h]=t.split(`
`);return g(`**Not graded:** ${T(d.map(l=>f(l.id)))}. ${r(a(w,500))}`,h.length>0&&v(h.slice(-12).map(l=>a(l,160)),"text"))}),...i,(m.length>0||o?.inconclusive)&&`**Accepted${$}:** ${T([...m,...o?.inconclusive?["this inconclusive run"]:[]])}.`,u.length>0&&`**These critical cases guard nothing:** ${T(u)}.`,...s.slice(0,10).map(t=>`\u26A0\uFE0F ${r(a(t,400))}`),...z(n).slice(0,8).map(t=>r(a(t,600))),W(n).map(t=>`- ${r(a(t,600))}`).join(`
`))}function on(n,e){let i=e.status!=="fixed"&&e.findings[0]?` ${r(a(`${b(e.findings[0].dimension)}: ${e.findings[0].message}`,200))}`:"";return`- ${f(e.id)} ${e.status}. ${R(n,e,K(n))}${i}`}function fn(n,e={}){let{limit:i=Number.POSITIVE_INFINITY,fullReportUrl:o}=e,c=o?` \xB7 [full report](${o})`:"",s=sn(n,e);for(;Buffer.byteLength(s)>i/2&&s.includes(`

`);)s=s.slice(0,s.lastIndexOf(`

`));let m=i-Buffer.byteLength(s+c)-700,u=(l,Q)=>{let X=Number.isFinite(m)?m*(1-Q):0,j=l.findIndex(Z=>{let k=Buffer.byteLength(Z)+2;return m-k<X?!0:(m-=k,!1)});return j<0?l:l.slice(0,j)},$=tn(n),t=u($,.85),d=_(n),w=u(d.cases.map(l=>on(n,l)),1),h=d.cases.length-w.length;return`${g(s,...t,t.length<$.length&&`**${x($.length-t.length,"more case")} did not fit here;** the full report has them all.`,d.summary&&`<details><summary>${d.summary}</summary>

${[...w,...h>0?[`- and ${h} more`]:[]].join(`
`)}

</details>`,V(n)+c)}
`}export{fn as a};

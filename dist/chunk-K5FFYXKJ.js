import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{b as K,c as Q,d as X}from"./chunk-HD2FRLYR.js";import{A as q,B as G,C as H,E as J,b as C,c as I,d as M,e as S,g as B,i as y,k as D,l as _,m as A,o as E,p as F,q as U,s as P,t as z,u as V,v as W,w as v,y as T,z as Y}from"./chunk-JAC2UO77.js";import{e as l,f as m,g as R}from"./chunk-ZQR7AGCB.js";import{k as a,m as N}from"./chunk-ONG4UG52.js";var cn={pass:"\u2705",blocked:"\u274C",inconclusive:"\u26A0\uFE0F"},x=30,an=5,f=n=>m(a(n,100)),nn=n=>n.length>0?R(n.map(({sign:e,text:i})=>`${e} ${i}`),"diff"):"",g=(...n)=>n.filter(Boolean).join(`

`),O=n=>n.slice(0,x).join(", ")+(n.length>x?` and ${n.length-x} more`:""),b=n=>l(a(_(n),80));function ln(n){let e=Q(n);if(!e)return;let i=(c,t)=>`| ${[c,...t].join(" | ")} |`,o=X(n,e,l,c=>m(c.replace(/\W/g,"")));return[i("",e.dimensions.map(y)),i("---",e.dimensions.map(()=>"---")),...e.base?[i(o,e.base)]:[],i("this change",e.head)].join(`
`)}function L(n,e){let i=e[0]?V(n,e[0]):[];if(i.length===0)return"";let o=i.map(t=>z(t,f)+(t.location?` (${l(a(D(t.location),200))})`:"")),c=e.length>1?` of the ${e.length} cases below`:"";return g(`**Cause${c}:** ${o.join(" and ")}.`,...i.map(t=>nn(I(t))))}function Z(n,e,i){let o=[...e.findings.slice(0,4).map(c=>c.message),...(e.hints??[]).slice(0,5),...e.reason?[e.reason]:[]];return g(`#### ${[f(e.id),...P(e)].join(" \xB7 ")}`,e.prompt.trim()&&`> ${l(a(e.prompt,300))}`,nn(C(e)),o.map(c=>`- ${l(a(c,400))}`).join(`
`),`${v(n,e,b(n))} Reproduce: ${m(a(T(n,e.id),400))}`.trim(),i)}function rn(n,e){let i=U(n,e),o=i.slice(0,an).map(t=>`- ${f(t.id)}: ${v(n,t,b(n))}${en(t)}`),c=T(n,e.kind==="tag"?e.name:void 0);return g(`#### A loss over ${M(e,m)}${e.accepted?" \xB7 accepted":""}`,`${S(e,b(n))} Reproduce: ${m(a(c,400))}`,[...o,...i.length>o.length?[`- and ${i.length-o.length} more`]:[]].join(`
`),L(n,[e]))}function dn(n){return W(E(n.cases).filter(F)).flatMap(e=>e.map((i,o)=>e.length===1?Z(n,i,L(n,e)):g(o===0&&`---

${L(n,e)}`,Z(n,i,""),o===e.length-1&&"---")))}function mn(n,{title:e="Tool routing",advice:i=[]}){let{acceptance:o,incomplete:c,warnings:t}=n,d=[...n.losses??[],...n.cases.filter(s=>!s.holdout&&!s.loss)].filter(s=>s.accepted).map(s=>f(s.id)),$=Y(n).map(s=>`${f(s.id)} (${s.why})`),h=o?.by?` by ${m(a(o.by,60))}`:"";return g(`### ${cn[n.verdict]} ${l(a(e,200))}: ${A(n)}`,B(n),ln(n),c&&l(a(c,1500)),...q(n).slice(0,4).map(([s,u])=>{let[w="",...p]=s.split(`
`);return g(`**Not graded:** ${O(u.map(r=>f(r.id)))}. ${l(a(w,500))}`,p.length>0&&R(p.slice(-12).map(r=>a(r,160)),"text"))}),...i,(d.length>0||o?.inconclusive)&&`**Accepted${h}:** ${O([...d,...o?.inconclusive?["this inconclusive run"]:[]])}.`,$.length>0&&`**These critical cases guard nothing:** ${O($)}.`,...t.slice(0,10).map(s=>`\u26A0\uFE0F ${l(a(s,400))}`),...H(n).slice(0,8).map(s=>l(a(s,600))),K(n).map(s=>`- ${l(a(s,600))}`).join(`
`))}function en({status:n,findings:[e]}){return n!=="fixed"&&e?` ${l(a(`${y(e.dimension)}: ${e.message}`,200))}`:""}var fn=(n,e)=>`- ${f(e.id)} ${e.status}. ${v(n,e,b(n))}${en(e)}`;function Rn(n,e={}){let{limit:i=Number.POSITIVE_INFINITY,fullReportUrl:o}=e,c=o?` \xB7 [full report](${o})`:"",t=mn(n,e);for(;Buffer.byteLength(t)>i/2&&t.includes(`

`);)t=t.slice(0,t.lastIndexOf(`

`));let d=i-Buffer.byteLength(t+c)-700,$=(r,tn)=>{let sn=Number.isFinite(d)?d*(1-tn):0,j=r.findIndex(on=>{let k=Buffer.byteLength(on)+2;return d-k<sn?!0:(d-=k,!1)});return j<0?r:r.slice(0,j)},h=[...(n.losses??[]).map(r=>rn(n,r)),...dn(n)],s=$(h,.85),u=G(n),w=$(u.cases.map(r=>fn(n,r)),1),p=u.cases.length-w.length;return`${g(t,...s,s.length<h.length&&`**${N(h.length-s.length,"more case")} did not fit here;** the full report has them all.`,u.summary&&`<details><summary>${u.summary}</summary>

${[...w,...p>0?[`- and ${p} more`]:[]].join(`
`)}

</details>`,J(n)+c)}
`}export{Rn as a};

import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{b as Q,c as X,d as Z,e as nn}from"./chunk-TBS4NPWS.js";import{A as q,B as G,C as H,D as J,F as K,b as C,c as I,d as M,e as S,g as B,i as T,k as D,l as E,m as _,o as A,p as F,q as U,s as P,t as W,u as z,v as V,w as Y,x as R,z as y}from"./chunk-BPK5WGP5.js";import{e as r,f,g as b}from"./chunk-ZQR7AGCB.js";import{k as a,m as k}from"./chunk-OAPMHM3O.js";var ln={pass:"\u2705",blocked:"\u274C",inconclusive:"\u26A0\uFE0F"},x=30,dn=5,g=n=>f(a(n,100)),sn=n=>n.length>0?b(n.map(({sign:e,text:i})=>`${e} ${i}`),"diff"):"",m=(...n)=>n.filter(Boolean).join(`

`),O=n=>n.slice(0,x).join(", ")+(n.length>x?` and ${n.length-x} more`:""),v=n=>r(a(E(n),80));function mn(n){let e=X(n);if(!e)return;let i=(o,c)=>`| ${[o,...c].join(" | ")} |`,t=Z(n,e,r,o=>f(o.replace(/\W/g,"")));return[i("",e.dimensions.map(T)),i("---",e.dimensions.map(()=>"---")),...e.base?[i(t,e.base)]:[],i("this change",e.head)].join(`
`)}var en=n=>W(n,g)+(n.location?` (${r(a(D(n.location),200))})`:"");function j(n,e){let[i]=e,t=e.length>1?` of the ${e.length} cases below`:"";if(i?.unproven){let c=V(n,i).map(d=>`- ${en(d)}`);return m(`**No cause${t} is proved:** ${nn(i.unproven,v(n))}`,c.join(`
`))}let o=i?z(n,i):[];return o.length===0?"":m(`**Cause${t}:** ${o.map(en).join(" and ")}.`,...o.map(c=>sn(I(c))))}function tn(n,e,i){let t=[...e.findings.slice(0,4).map(o=>o.message),...(e.hints??[]).slice(0,5),...e.reason?[e.reason]:[]];return m(`#### ${[g(e.id),...P(e)].join(" \xB7 ")}`,e.prompt.trim()&&`> ${r(a(e.prompt,300))}`,sn(C(e)),t.map(o=>`- ${r(a(o,400))}`).join(`
`),`${R(n,e,v(n))} Reproduce: ${f(a(y(n,e.id),400))}`.trim(),i)}function fn(n,e){let i=U(n,e),t=i.slice(0,dn).map(c=>`- ${g(c.id)}: ${R(n,c,v(n))}${on(c)}`),o=y(n,e.kind==="tag"?e.name:void 0);return m(`#### A loss over ${M(e,f)}${e.accepted?" \xB7 accepted":""}`,`${S(e,v(n))} Reproduce: ${f(a(o,400))}`,[...t,...i.length>t.length?[`- and ${i.length-t.length} more`]:[]].join(`
`),j(n,[e]))}function gn(n){return Y(A(n.cases).filter(F)).flatMap(e=>e.map((i,t)=>e.length===1?tn(n,i,j(n,e)):m(t===0&&`---

${j(n,e)}`,tn(n,i,""),t===e.length-1&&"---")))}function un(n,{title:e="Tool routing",advice:i=[]}){let{acceptance:t,incomplete:o,warnings:c}=n,d=[...n.losses??[],...n.cases.filter(s=>!s.holdout&&!s.loss)].filter(s=>s.accepted).map(s=>g(s.id)),$=q(n).map(s=>`${g(s.id)} (${s.why})`),p=t?.by?` by ${f(a(t.by,60))}`:"";return m(`### ${ln[n.verdict]} ${r(a(e,200))}: ${_(n)}`,B(n),mn(n),o&&r(a(o,1500)),...G(n).slice(0,4).map(([s,u])=>{let[w="",...h]=s.split(`
`);return m(`**Not graded:** ${O(u.map(l=>g(l.id)))}. ${r(a(w,500))}`,h.length>0&&b(h.slice(-12).map(l=>a(l,160)),"text"))}),...i,(d.length>0||t?.inconclusive)&&`**Accepted${p}:** ${O([...d,...t?.inconclusive?["this inconclusive run"]:[]])}.`,$.length>0&&`**These critical cases guard nothing:** ${O($)}.`,...c.slice(0,10).map(s=>`\u26A0\uFE0F ${r(a(s,400))}`),...J(n).slice(0,8).map(s=>r(a(s,600))),Q(n).map(s=>`- ${r(a(s,600))}`).join(`
`))}function on({status:n,findings:[e]}){return n!=="fixed"&&e?` ${r(a(`${T(e.dimension)}: ${e.message}`,200))}`:""}var $n=(n,e)=>`- ${g(e.id)} ${e.status}. ${R(n,e,v(n))}${on(e)}`;function On(n,e={}){let{limit:i=Number.POSITIVE_INFINITY,fullReportUrl:t}=e,o=t?` \xB7 [full report](${t})`:"",c=un(n,e);for(;Buffer.byteLength(c)>i/2&&c.includes(`

`);)c=c.slice(0,c.lastIndexOf(`

`));let d=i-Buffer.byteLength(c+o)-700,$=(l,cn)=>{let an=Number.isFinite(d)?d*(1-cn):0,L=l.findIndex(rn=>{let N=Buffer.byteLength(rn)+2;return d-N<an?!0:(d-=N,!1)});return L<0?l:l.slice(0,L)},p=[...(n.losses??[]).map(l=>fn(n,l)),...gn(n)],s=$(p,.85),u=H(n),w=$(u.cases.map(l=>$n(n,l)),1),h=u.cases.length-w.length;return`${m(c,...s,s.length<p.length&&`**${k(p.length-s.length,"more case")} did not fit here;** the full report has them all.`,u.summary&&`<details><summary>${u.summary}</summary>

${[...w,...h>0?[`- and ${h} more`]:[]].join(`
`)}

</details>`,K(n)+o)}
`}export{On as a};

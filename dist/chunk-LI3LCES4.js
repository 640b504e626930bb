import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as K,b as Q,c as U,d as V,e as X,f as Y}from"./chunk-2HUJUT7V.js";import{E as W,G as _,a as E,c as M,d as L,e as R,g as D,h as q,i as A,j as B,l as h,m as z,o as F,r as I,t as v,u as P,v as G,w as H,x as J}from"./chunk-CKHS3EVG.js";import{d as a}from"./chunk-LYF6FEQI.js";import{b as k,c as j,l as $,m as N}from"./chunk-NU6JFEWT.js";import{a as u,b as O,d as C}from"./chunk-NSSG52VZ.js";import{createHash as me}from"node:crypto";var y=`// Runs in the page. Everything from the report is set as text, never as markup.
const PAGE = 100;
const cases = JSON.parse(document.getElementById("data").textContent);
const [list, tally, more, filters] = ["cases", "tally", "more", "filters"].map((id) => document.getElementById(id));
let matching = [];

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter(Boolean));
  return made;
}

function body(item) {
  const side = ([title, lines]) => element("div", "", element("h3", "", title), element("pre", "", lines.join("\\n")));
  return element(
    "div",
    "",
    item.prompt && element("blockquote", "", item.prompt),
    element("ul", "", ...item.lines.map((line) => element("li", "", line))),
    element("div", "sides", ...item.sides.map(side)),
  );
}

function row(item) {
  const title = element(
    "summary",
    "",
    element("b", item.status, item.status),
    element("code", "", item.id),
    element("span", "soft", item.labels),
  );
  const details = element("details", "", title);
  details.addEventListener("toggle", () => details.append(body(item)), { once: true });
  return details;
}

function showMore() {
  const rows = matching.slice(list.children.length, list.children.length + PAGE).map(row);
  list.append(...rows);
  more.hidden = list.children.length >= matching.length;
  tally.textContent = \`Showing \${list.children.length} of \${matching.length}\`;
  return rows[0];
}

function filter() {
  const [text, status, dimension, tag] = [...filters.querySelectorAll("input, select")].map((control) => control.value);
  const wanted = text.toLowerCase();
  matching = cases.filter(
    (item) =>
      (!status || item.status === status) &&
      (!dimension || item.failed.includes(dimension)) &&
      (!tag || item.tags.includes(tag)) &&
      (!wanted || \`\${item.id} \${item.prompt} \${item.lines}\`.toLowerCase().includes(wanted)),
  );
  list.replaceChildren();
  showMore();
}

filters.addEventListener("input", filter);
more.addEventListener("click", () => showMore()?.firstChild.focus());
filter();
`;var Z=`:root {
  color-scheme: light dark;
  --ink: #1f2328;
  --soft: #59636e;
  --paper: #fff;
  --panel: #f6f8fa;
  --line: #d1d9e0;
  --bad: #cf222e;
  --good: #1a7f37;
  --doubt: #9a6700;
}
@media (prefers-color-scheme: dark) {
  :root {
    --ink: #e6edf3;
    --soft: #9198a1;
    --paper: #0d1117;
    --panel: #151b23;
    --line: #3d444d;
    --bad: #ff7b72;
    --good: #3fb950;
    --doubt: #d29922;
  }
}
body {
  max-width: 70rem;
  margin: 2rem auto;
  padding: 0 1rem;
  background: var(--paper);
  color: var(--ink);
  font:
    15px / 1.5 system-ui,
    sans-serif;
  overflow-wrap: anywhere;
}
h1 {
  margin-bottom: 0;
  font-size: 1.6rem;
}
h2 {
  margin-top: 2rem;
  font-size: 1.15rem;
}
h3 {
  margin: 0.5rem 0 0.25rem;
  font-size: 0.9rem;
}
table {
  border-collapse: collapse;
  overflow-wrap: normal;
}
th,
td {
  padding: 0.3rem 0.8rem;
  border: 1px solid var(--line);
  text-align: center;
}
th[scope="row"] {
  text-align: left;
}
pre {
  margin: 0;
  padding: 0.6rem;
  border-radius: 6px;
  background: var(--panel);
  font-size: 0.85rem;
  white-space: pre-wrap;
}
blockquote {
  margin: 0.5rem 0;
  padding-left: 0.8rem;
  border-left: 3px solid var(--line);
}
details {
  padding: 0.4rem 0;
  border-bottom: 1px solid var(--line);
}
summary {
  cursor: pointer;
}
summary > * {
  margin-right: 0.8rem;
}
input,
select,
button {
  padding: 0.3rem 0.5rem;
  font: inherit;
}
:focus-visible {
  outline: 2px solid #4493f8;
  outline-offset: 2px;
}
.blocked,
.weakened,
.regressed,
.failing,
.removed {
  color: var(--bad);
}
.pass,
.passed,
.fixed,
.added {
  color: var(--good);
}
.inconclusive,
.error,
.flaky,
.drifted {
  color: var(--doubt);
}
.soft {
  color: var(--soft);
}
.scroll {
  overflow-x: auto;
}
.filters {
  display: flex;
  flex-wrap: wrap;
  gap: 0.5rem 1rem;
}
.sides {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr));
  gap: 1rem;
  margin-bottom: 0.5rem;
}
.heat thead th {
  padding: 0.5rem 0.3rem;
  font-weight: 400;
  writing-mode: vertical-rl;
}
.right {
  background: color-mix(in srgb, var(--good) var(--heat), transparent);
}
.wrong {
  background: color-mix(in srgb, var(--bad) var(--heat), transparent);
}
`;var ee=20;function te(e){if(!e)return;let t=k(e).flatMap(i=>[`${i.turn}. ${E(i)}`,...i.result===void 0&&!i.error?[]:[`   \u2192 ${N(i.error??i.result,200)}`]]),s=e.exchanges.at(-1)?.reply;return[...t.length>0?t:["(no call)"],...s?[`reply: ${$(s,600)}`]:[]]}function de(e,t){let{id:s,status:i,tags:r,prompt:m,sides:n,samples:c,findings:o,hints:l=[],notes:g,reason:b,expected:p,critical:f,head:w}=t,ne=G(e,t).map(d=>` ${v(d,String)}`),se=t.unproven?[`No cause is proved: ${Q(t.unproven,h(e))}${ne.join()}`]:P(e,t).map(d=>`Cause: ${v(d,String)}.`),S=te(n.base?.example),oe=[S?[h(e),S]:["expected",p],["this change",te(n.head.example??c[0]?.traces[0])]],T=I(t);return{id:s,status:i,tags:r,failed:T,prompt:$(m,1e3),labels:[B(w),...T,...f?["critical"]:[],...t.loss?["part of a loss"]:[],...t.accepted?["accepted"]:[]].join(" \xB7 "),lines:[...o.map(({dimension:d,message:re})=>`${d}: ${re}`),...se,...l,...g,b,J(e,t),q(t)].filter(Boolean),sides:oe.filter(([,d])=>d)}}function ie(e,t,s,i){let r=`<thead><tr><td class="soft">${t}</td>${s.map(n=>`<th scope="col">${a(n)}</th>`).join("")}</tr></thead>`,m=i.map(([n,c])=>`<tr><th scope="row">${a(n)}</th>${c.join("")}</tr>`).join("");return`<div class="scroll" tabindex="0"><table class="${e}">${r}<tbody>${m}</tbody></table></div>`}function ce(e){let[[t="",...s]=[],...i]=X(e);if(i.length===0)return"";let r=([m="",...n])=>[m,n.map(c=>`<td>${c}</td>`)];return ie("",t,s,i.map(r))}function pe({confusion:e}){if(e.length===0)return"";let t=o=>+(o.expected!==o.called),s=e.toSorted((o,l)=>t(l)-t(o)||l.cases-o.cases),i=u(s.flatMap(({expected:o,called:l})=>[o,l])),r=i.slice(0,ee).sort(),m=C(e,o=>o.expected),n=r.flatMap(o=>{let l=m.get(o)??[],g=O(l.map(({cases:p})=>p)),b=p=>{let f=l.find(w=>w.called===p)?.cases;return f?`<td class="${p===o?"right":"wrong"}" style="--heat:${Math.round(10+45*f/g)}%">${Number(f.toFixed(1))}</td>`:"<td></td>"};return g>0?[[o,r.map(b)]]:[]});return`<h2>Which tool was taken for which</h2><p class="soft">First calls, counted in cases.${i.length>r.length?` These are the ${ee} most confused of ${i.length} tools.`:""}</p>${ie("heat","expected \u2193 called \u2192",r,n)}`}function fe(e){let t=({sign:i,text:r})=>`<span class="${{"-":"removed","+":"added"," ":"soft"}[i]}">${i} ${a(r)}</span>`,s=e.edits.map(i=>`<h3>${a(A(v(i,String)))} <span class="soft">${a(H(i))}</span></h3><pre>${M(i).map(t).join(`
`)}</pre>`);return s.length>0?`<h2>Causes</h2>${s.join("")}`:""}var x=(e,t)=>`<label>${e} <select><option value="">any</option>${t.map(s=>`<option value="${a(s)}">${a(s)}</option>`).join("")}</select></label>`;function Le(e){let{summary:t}=e,s=F(e.cases),i=a(`Tool routing: ${z(e)}`),r=u([e.incomplete??[],(e.losses??[]).map(n=>`A loss over ${L(n,String)}. ${R(n,h(e))}`),D(e)??[],K(e,String)??[],e.warnings,Y(e)??[],W(e),V(e),t?U(t):[]].flat());return`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${`default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${me("sha256").update(y).digest("base64")}'`}">
<title>${i}</title>
<style>${Z}</style>
<main>
<h1 class="${e.verdict}">${i}</h1>
<p class="soft">${a(e.suite.path)} \xB7 ${_(e)}</p>
${ce(e)}
<ul>${r.map(n=>`<li>${a(n)}</li>`).join("")}</ul>
${fe(e)}
<h2>Cases</h2>
<div class="filters" id="filters"><label>Search <input type="search"></label>${x("Status",u(s.map(({status:n})=>n)))}${x("Failed on",j)}${x("Tag",u(s.flatMap(({tags:n})=>n)))}</div>
<p class="soft" id="tally" role="status"></p>
<div id="cases"></div>
<p><button type="button" id="more" hidden>Show more</button></p>
${t?pe(t):""}
</main>
<script type="application/json" id="data">${JSON.stringify(s.map(n=>de(e,n))).replaceAll("<","\\u003c")}</script>
<script type="module">${y}</script>
</html>
`}export{Le as a};

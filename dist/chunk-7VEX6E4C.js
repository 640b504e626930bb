import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{b as G,c as H,d as J,e as W}from"./chunk-UDZLVIK2.js";import{a as L,c as N,d as v,e as O,f as R,g as D,h as q,j as B,l as z,n as $,o as A,q as F,v as I,x as P}from"./chunk-KCSKT5JE.js";import{d as a}from"./chunk-ZQR7AGCB.js";import{a as T,b as j,k as w,l as M}from"./chunk-FKSHGUGR.js";import{a as f,b as C,d as E}from"./chunk-NSSG52VZ.js";import{createHash as te}from"node:crypto";var y=`// Runs in the page. Everything from the report is set as text, never as markup.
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
`;var _=`:root {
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
`;var K=20;function Q(e){if(!e)return;let t=T(e).flatMap(i=>[`${i.turn}. ${L(i)}`,...i.result===void 0&&!i.error?[]:[`   \u2192 ${M(i.error??i.result,200)}`]]),n=e.exchanges.at(-1)?.reply;return[...t.length>0?t:["(no call)"],...n?[`reply: ${w(n,600)}`]:[]]}function ie(e,t){let{id:n,status:i,tags:r,prompt:c,sides:s,samples:u,findings:o,hints:l=[],notes:g,reason:h,expected:d,critical:m,head:b}=t,V=A(e,t).map(p=>`Cause: ${$(p,String)}.`),S=Q(s.base?.example),X=[S?[D(e),S]:["expected",d],["this change",Q(s.head.example??u[0]?.traces[0])]],k=z(t);return{id:n,status:i,tags:r,failed:k,prompt:w(c,1e3),labels:[O(b),...k,...m?["critical"]:[],...t.accepted?["accepted"]:[]].join(" \xB7 "),lines:[...o.map(({dimension:p,message:Y})=>`${p}: ${Y}`),...V,...l,...g,h,F(e,t)].filter(Boolean),sides:X.filter(([,p])=>p)}}function U(e,t,n,i){let r=`<thead><tr><td class="soft">${t}</td>${n.map(s=>`<th scope="col">${a(s)}</th>`).join("")}</tr></thead>`,c=i.map(([s,u])=>`<tr><th scope="row">${a(s)}</th>${u.join("")}</tr>`).join("");return`<div class="scroll" tabindex="0"><table class="${e}">${r}<tbody>${c}</tbody></table></div>`}function ne(e){let t=J(e);if(!t)return"";let n=(r,c)=>[r,c.map(s=>`<td>${s}</td>`)],i=t.base?[n(W(e,t,String,String),t.base)]:[];return U("","",t.dimensions.map(v),[...i,n("this change",t.head)])}function se({confusion:e}){if(e.length===0)return"";let t=o=>+(o.expected!==o.called),n=e.toSorted((o,l)=>t(l)-t(o)||l.cases-o.cases),i=f(n.flatMap(({expected:o,called:l})=>[o,l])),r=i.slice(0,K).sort(),c=E(e,o=>o.expected),s=r.flatMap(o=>{let l=c.get(o)??[],g=C(l.map(({cases:d})=>d)),h=d=>{let m=l.find(b=>b.called===d)?.cases;return m?`<td class="${d===o?"right":"wrong"}" style="--heat:${Math.round(10+45*m/g)}%">${Number(m.toFixed(1))}</td>`:"<td></td>"};return g>0?[[o,r.map(h)]]:[]});return`<h2>Which tool was taken for which</h2><p class="soft">First calls, counted in cases.${i.length>r.length?` These are the ${K} most confused of ${i.length} tools.`:""}</p>${U("heat","expected \u2193 called \u2192",r,s)}`}function oe(e){let t=({sign:i,text:r})=>`<span class="${{"-":"removed","+":"added"," ":"soft"}[i]}">${i} ${a(r)}</span>`,n=e.edits.map(i=>`<h3>${a(v($(i,String)))} <span class="soft">${a(i.location?R(i.location):"")}</span></h3><pre>${N(i).map(t).join(`
`)}</pre>`);return n.length>0?`<h2>Causes</h2>${n.join("")}`:""}var x=(e,t)=>`<label>${e} <select><option value="">any</option>${t.map(n=>`<option value="${a(n)}">${a(n)}</option>`).join("")}</select></label>`;function ve(e){let{summary:t}=e,n=B(e.cases),i=a(`Tool routing: ${q(e)}`),r=f([e.incomplete??[],e.warnings,I(e),H(e),t?G(t):[]].flat());return`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${`default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${te("sha256").update(y).digest("base64")}'`}">
<title>${i}</title>
<style>${_}</style>
<main>
<h1 class="${e.verdict}">${i}</h1>
<p class="soft">${a(e.suite.path)} \xB7 ${P(e)}</p>
${ne(e)}
<ul>${r.map(s=>`<li>${a(s)}</li>`).join("")}</ul>
${oe(e)}
<h2>Cases</h2>
<div class="filters" id="filters"><label>Search <input type="search"></label>${x("Status",f(n.map(({status:s})=>s)))}${x("Failed on",j)}${x("Tag",f(n.flatMap(({tags:s})=>s)))}</div>
<p class="soft" id="tally" role="status"></p>
<div id="cases"></div>
<p><button type="button" id="more" hidden>Show more</button></p>
${t?se(t):""}
</main>
<script type="application/json" id="data">${JSON.stringify(n.map(s=>ie(e,s))).replaceAll("<","\\u003c")}</script>
<script type="module">${y}</script>
</html>
`}export{ve as a};

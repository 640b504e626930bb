import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{b as p}from"./chunk-WLQVABTY.js";import{d as a}from"./chunk-ZQR7AGCB.js";import{f as l,n as f,v as d}from"./chunk-5T3EZP25.js";import"./chunk-2FSGLEV5.js";import"./chunk-3PYM57NE.js";import"./chunk-4OTMHKU4.js";function u(t){return t.blocks&&!t.accepted?"failure":l(t)?"error":["passed","fixed","flaky"].includes(t.status)?void 0:"skipped"}function b(t){let n=t.cases.filter(e=>!e.holdout).map(e=>{let c=[...p(e).map(({sign:s,text:o})=>`${s} ${o}`),...e.findings.map(({dimension:s,message:o})=>`${s}: ${o}`),d(t,e)];return{name:e.id,result:e,problem:u(e),message:`${e.status}: ${e.reason??e.findings[0]?.message??""}`,text:c.join(`
`)}}),i=t.cases.filter(e=>e.holdout).map(u),r=["failure","error"].find(e=>i.includes(e));return i.length>0&&n.push({name:"holdout cases",problem:r,message:`${i.filter(e=>e===r).length} of ${i.length}`,text:""}),t.verdict==="inconclusive"&&!n.some(({problem:e})=>e==="error")?[...n,{name:"the run",problem:"error",message:t.incomplete??f(t),text:""}]:n}function y(t){let n=b(t),i=c=>n.filter(s=>s.problem===c).length,r=`tests="${n.length}" failures="${i("failure")}" errors="${i("error")}" skipped="${i("skipped")}" time="${t.durationMs/1e3}"`,m=a(t.suite.path),e=n.map(({name:c,result:s,problem:o,message:$,text:g})=>{let h=s?.location?` file="${a(s.location.file)}" line="${s.location.line}"`:"",x=o?`<${o} message="${a($)}">${a(g)}</${o}>`:"";return`    <testcase name="${a(c)}" classname="${m}" time="${(s?.durationMs??0)/1e3}"${h}>${x}</testcase>
`});return`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="routecheck" ${r}>
  <testsuite name="${m}" ${r}>
${e.join("")}  </testsuite>
</testsuites>
`}export{y as toJunit};

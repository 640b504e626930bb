#!/usr/bin/env node
import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{c as h}from"./chunk-SSM7I5BI.js";import"./chunk-S6DGLUIH.js";import"./chunk-SZ6QWEFZ.js";import{a as n}from"./chunk-BET74IYB.js";import"./chunk-4VU6K7DM.js";import"./chunk-6RPXLYRP.js";import"./chunk-VYIJMIRG.js";import"./chunk-CRFC4HM2.js";import"./chunk-FUKIITEH.js";import"./chunk-MEKN2TSS.js";import{a as p,c as l}from"./chunk-LYF6FEQI.js";import"./chunk-WNRCE747.js";import"./chunk-EQE52KDK.js";import"./chunk-6V55QBVC.js";import"./chunk-FR4CQXZS.js";import"./chunk-Q5JEIU4H.js";import"./chunk-XNIX67FA.js";import"./chunk-MGWJ4C3E.js";import"./chunk-F2RAQM5N.js";import"./chunk-OGCDPC44.js";import"./chunk-NMNPHYSV.js";import"./chunk-YNYJFN3S.js";import"./chunk-FSF52W7S.js";import"./chunk-Q7HVFLEW.js";import"./chunk-3AUTFL6Z.js";import"./chunk-LXJNGT43.js";import"./chunk-EQ5MVBDJ.js";import"./chunk-56EEYTPF.js";import"./chunk-CO4LOU4B.js";import{d as u}from"./chunk-Q2C54WNN.js";import"./chunk-SBQILY4I.js";import{a as d}from"./chunk-NJEESNDA.js";import"./chunk-LAGB77YJ.js";import"./chunk-RC4RZP4L.js";import{c as i}from"./chunk-EHTC3FBP.js";import"./chunk-UASYTZU2.js";import"./chunk-UZCXAGPZ.js";import"./chunk-7RH3QHWQ.js";import"./chunk-ELFR2IXW.js";import{k as m}from"./chunk-TURZDYRF.js";import"./chunk-5S4PY323.js";import{b as s,d as c}from"./chunk-YAGQVMET.js";import"./chunk-NSSG52VZ.js";import"./chunk-WWDC336V.js";import"./chunk-DN3T7EEL.js";import"./chunk-HSORZU3R.js";import"./chunk-FARFYGU4.js";import"./chunk-4HYECUKM.js";import"./chunk-7SUFPW6A.js";var f=`routecheck: catches tool-routing regressions in LLM agents

  routecheck run [SUITE]          run a suite (default: cases/suite.yaml)
      --baseline REPORT|SUITE|GIT-REF   compare with it
      --fail-on critical|any|never      which cases block (default: critical)
      --effort quick|normal|thorough    how hard to look (default: the suite's)
      --accept ID|TAG\u2026                  let these blocked cases or losses through
      --only ID|TAG                     run just these; may be repeated
      --model [PROVIDER:]NAME           use another model for the change
      --trials N                        a fixed number of trials
      --concurrency N                   trials at once (default: 8)
      --timeout SECONDS                 for one request or command (default: 120)
      --fresh                           do not reuse the baseline's trials
      --max-cost USD                    stop before this is spent
      --shard I/N                       run one part of the suite
      --json F  --markdown F  --junit F  --html F   write the report
      --patch F                         write the fix that was tried, for git apply

  routecheck init TOOLS-FILE      write a suite and a workflow
      --mcp "COMMAND"|URL  --skills DIR  --command "COMMAND"   other sources of tools
      --server "COMMAND" --path PATH [--body JSON] [--ready PATH]   an agent that is a server
      --model [PROVIDER:]NAME           draft the prompts with it
      --system F  --base-url URL  --suite F
  routecheck add TRACE [SUITE]    turn a recorded run into a case
      --case ID  --id ID  --prompt TEXT  --to F
  routecheck update REPORT [SUITE]   make the blocked cases expect what the change does
      --only ID|TAG                     just these; an id also allows a new call that writes
  routecheck mutate [SUITE]       damage the agent, and see whether the suite notices
      --min-score SHARE  --max-cost USD  --only ID|TAG  --dry-run  --json F
  routecheck lint [SUITE|TOOLS-FILE|SKILLS-DIR] [--all] [--provider NAME] [--json F]
  routecheck compare [SUITE] --model A --model B [--trials N] [--json F] [--markdown F]
  routecheck calibrate [SUITE]    measure the judge against your labels
  routecheck merge REPORT\u2026        join the reports of shards

Exit status: 0 pass, 1 blocked, 2 bad input or usage, 3 inconclusive.
`;var w=new Map([["run",h],["compare",async(t,e)=>(await import("./chunk-H5KLHNAS.js")).compareCommand(t,e)],["lint",async(t,e)=>(await import("./chunk-VY5OEMJF.js")).lintCommand(t,e)],["init",async(t,e)=>(await import("./chunk-PX4YTLY5.js")).initCommand(t,e)],["add",async(t,e)=>(await import("./chunk-CEPCRILC.js")).addCommand(t,e)],["update",async(t,e)=>(await import("./chunk-3WCWSTL3.js")).updateCommand(t,e)],["mutate",async(t,e)=>(await import("./chunk-ZCJEDPNC.js")).mutateCommand(t,e)],["calibrate",async(t,e)=>(await import("./chunk-4AL3UNNA.js")).calibrateCommand(t,e)],["merge",async(t,e)=>(await import("./chunk-767EREM7.js")).mergeCommand(t,e)]]);function a(t,e){let r=t instanceof s,o=e.env.ROUTECHECK_DEBUG&&t instanceof Error?t.stack:c(t),y=r||t instanceof i?t.message:`routecheck stopped unexpectedly: ${o}
Set ROUTECHECK_DEBUG=1 to see where.`;return e.stderr.write(`${l(p(new u(e.env).text(y)))}
`),r?2:3}async function E([t,...e],r){if(t===void 0||t==="help"||[t,...e].some(o=>o==="--help"||o==="-h"))return(t?r.stdout:r.stderr).write(f),t?0:2;if(t==="--version"||t==="-v")return r.stdout.write(`${d}
`),0;try{let o=w.get(t);if(!o)throw new s(`Unknown command ${t}.`,m(t,[...w.keys()]));return await o(e,r)}catch(o){return a(o,r)}}var g=t=>({cwd:process.cwd(),env:process.env,stdout:process.stdout,stderr:process.stderr,signal:t});n(t=>E(process.argv.slice(2),g(t)),t=>a(t,g(AbortSignal.abort())));

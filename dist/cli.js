#!/usr/bin/env node
import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{c as l}from"./chunk-MJXFSB77.js";import"./chunk-5G2TV34T.js";import"./chunk-DDE6TU6V.js";import{a}from"./chunk-BET74IYB.js";import"./chunk-IC3GE32G.js";import"./chunk-74SVQN4L.js";import"./chunk-F3HGIV5V.js";import"./chunk-XPBBJRCL.js";import"./chunk-VW33RXNX.js";import{a as d,c as p}from"./chunk-ZQR7AGCB.js";import"./chunk-HE7UVC5P.js";import"./chunk-U5MDMVJV.js";import"./chunk-G5T6YI72.js";import"./chunk-3NFX6Y3P.js";import"./chunk-IUJAXPIO.js";import{d as c}from"./chunk-DMBWZ5AM.js";import"./chunk-XB4XO56E.js";import"./chunk-NWAP5WI4.js";import"./chunk-WWZMBDTY.js";import"./chunk-3TOSZK6C.js";import{a as u}from"./chunk-FSQD5OF5.js";import"./chunk-CGJSHPCG.js";import"./chunk-JCZF474V.js";import{c as m}from"./chunk-EZFY3WVS.js";import"./chunk-SLNKE2PW.js";import"./chunk-4HYECUKM.js";import{b as s,d as i}from"./chunk-YAGQVMET.js";import"./chunk-NSSG52VZ.js";import"./chunk-562QV5EV.js";import"./chunk-DN3T7EEL.js";import"./chunk-KHDVUKD5.js";import"./chunk-ES6TQPAC.js";import"./chunk-S6SHI4WL.js";import"./chunk-YA7JWD6V.js";import"./chunk-4OTMHKU4.js";var h=`routecheck: catches tool-routing regressions in LLM agents

  routecheck run [SUITE]          run a suite (default: cases/suite.yaml)
      --baseline REPORT|SUITE|GIT-REF   compare with it
      --fail-on critical|any|never      which cases block (default: critical)
      --accept ID\u2026                      let these blocked cases through
      --only ID|TAG                     run just these; may be repeated
      --model [PROVIDER:]NAME           use another model for the change
      --trials N                        a fixed number of trials
      --concurrency N                   trials at once (default: 8)
      --timeout SECONDS                 for one request or command (default: 120)
      --fresh                           do not reuse the baseline's trials
      --max-cost USD                    stop before this is spent
      --shard I/N                       run one part of the suite
      --json F  --markdown F  --junit F  --html F   write the report

  routecheck init TOOLS-FILE      write a suite and a workflow
      --mcp "COMMAND"|URL  --command "COMMAND"      other sources of tools
      --model [PROVIDER:]NAME           draft the prompts with it
      --system F  --base-url URL  --suite F
  routecheck add TRACE [SUITE]    turn a recorded run into a case
      --case ID  --id ID  --prompt TEXT  --to F
  routecheck lint [SUITE|TOOLS-FILE] [--all] [--provider NAME] [--json F]
  routecheck compare [SUITE] --model A --model B [--trials N] [--json F] [--markdown F]
  routecheck calibrate [SUITE]    measure the judge against your labels
  routecheck merge REPORT\u2026        join the reports of shards

Exit status: 0 pass, 1 blocked, 2 bad input or usage, 3 inconclusive.
`;var f=new Map([["run",l],["compare",async(t,e)=>(await import("./chunk-2O6CQOBF.js")).compareCommand(t,e)],["lint",async(t,e)=>(await import("./chunk-A3AB2NOH.js")).lintCommand(t,e)],["init",async(t,e)=>(await import("./chunk-KVXQZEJR.js")).initCommand(t,e)],["add",async(t,e)=>(await import("./chunk-WLKVU7F7.js")).addCommand(t,e)],["calibrate",async(t,e)=>(await import("./chunk-WBMHEYQ2.js")).calibrateCommand(t,e)],["merge",async(t,e)=>(await import("./chunk-Z6ZPS6C4.js")).mergeCommand(t,e)]]);function n(t,e){let o=t instanceof s,r=e.env.ROUTECHECK_DEBUG&&t instanceof Error?t.stack:i(t),b=o?t.message:`routecheck stopped unexpectedly: ${r}
Set ROUTECHECK_DEBUG=1 to see where.`;return e.stderr.write(`${p(d(new c(e.env).text(b)))}
`),o?2:3}async function E([t,...e],o){if(t===void 0||t==="help"||[t,...e].some(r=>r==="--help"||r==="-h"))return(t?o.stdout:o.stderr).write(h),t?0:2;if(t==="--version"||t==="-v")return o.stdout.write(`${u}
`),0;try{let r=f.get(t);if(!r)throw new s(`Unknown command ${t}.`,m(t,[...f.keys()]));return await r(e,o)}catch(r){return n(r,o)}}var w=t=>({cwd:process.cwd(),env:process.env,stdout:process.stdout,stderr:process.stderr,signal:t});a(t=>E(process.argv.slice(2),w(t)),t=>n(t,w(AbortSignal.abort())));

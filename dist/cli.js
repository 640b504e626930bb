#!/usr/bin/env node
import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{c as f}from"./chunk-5RIJ24GO.js";import"./chunk-Z5UQNUC5.js";import"./chunk-7H45HVVE.js";import{a}from"./chunk-BET74IYB.js";import"./chunk-QT4DJQPO.js";import"./chunk-T65CLTEX.js";import"./chunk-WYYEHGGC.js";import"./chunk-UDZLVIK2.js";import"./chunk-KCSKT5JE.js";import{a as p,c as l}from"./chunk-ZQR7AGCB.js";import"./chunk-5VW4AO6X.js";import"./chunk-7RKCIO5G.js";import"./chunk-B6BF7C6F.js";import"./chunk-6SXH4MUT.js";import"./chunk-5B5DEZLJ.js";import"./chunk-LWINHOLK.js";import"./chunk-4N2GMMVI.js";import"./chunk-QHVTMMLK.js";import"./chunk-3TOSZK6C.js";import{d as u}from"./chunk-4ZYFK3AE.js";import"./chunk-CEAWZZES.js";import{c as i}from"./chunk-5HD6XXQP.js";import{a as d}from"./chunk-TBCB6G36.js";import{j as m}from"./chunk-FKSHGUGR.js";import"./chunk-4HYECUKM.js";import"./chunk-2SEY6LRB.js";import{b as s,d as c}from"./chunk-YAGQVMET.js";import"./chunk-NSSG52VZ.js";import"./chunk-562QV5EV.js";import"./chunk-DN3T7EEL.js";import"./chunk-KHDVUKD5.js";import"./chunk-ES6TQPAC.js";import"./chunk-S6SHI4WL.js";import"./chunk-YA7JWD6V.js";import"./chunk-4OTMHKU4.js";var h=`routecheck: catches tool-routing regressions in LLM agents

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
`;var E=new Map([["run",f],["compare",async(t,e)=>(await import("./chunk-EFQZTKWH.js")).compareCommand(t,e)],["lint",async(t,e)=>(await import("./chunk-VFNE2VTV.js")).lintCommand(t,e)],["init",async(t,e)=>(await import("./chunk-GNCMUXNP.js")).initCommand(t,e)],["add",async(t,e)=>(await import("./chunk-R2EG63LV.js")).addCommand(t,e)],["calibrate",async(t,e)=>(await import("./chunk-AM6YBQIO.js")).calibrateCommand(t,e)],["merge",async(t,e)=>(await import("./chunk-JIBNSMJ2.js")).mergeCommand(t,e)]]);function n(t,e){let r=t instanceof s,o=e.env.ROUTECHECK_DEBUG&&t instanceof Error?t.stack:c(t),g=r||t instanceof i?t.message:`routecheck stopped unexpectedly: ${o}
Set ROUTECHECK_DEBUG=1 to see where.`;return e.stderr.write(`${l(p(new u(e.env).text(g)))}
`),r?2:3}async function w([t,...e],r){if(t===void 0||t==="help"||[t,...e].some(o=>o==="--help"||o==="-h"))return(t?r.stdout:r.stderr).write(h),t?0:2;if(t==="--version"||t==="-v")return r.stdout.write(`${d}
`),0;try{let o=E.get(t);if(!o)throw new s(`Unknown command ${t}.`,m(t,[...E.keys()]));return await o(e,r)}catch(o){return n(o,r)}}var b=t=>({cwd:process.cwd(),env:process.env,stdout:process.stdout,stderr:process.stderr,signal:t});a(t=>w(process.argv.slice(2),b(t)),t=>n(t,b(AbortSignal.abort())));

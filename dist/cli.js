#!/usr/bin/env node
import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{c as p}from"./chunk-4SRSYQCZ.js";import"./chunk-JG3T3LXE.js";import"./chunk-5IFJ44ZE.js";import{a as l}from"./chunk-T5FYFAQE.js";import"./chunk-WLW2CNCM.js";import"./chunk-YBGBNMBW.js";import"./chunk-BWNZ5SUK.js";import"./chunk-KDK32NQD.js";import"./chunk-WLQVABTY.js";import{a as u,c as d}from"./chunk-ZQR7AGCB.js";import"./chunk-YIKSML4S.js";import"./chunk-2LKNKB2R.js";import"./chunk-7N5KJTUT.js";import"./chunk-IBSFOEIF.js";import"./chunk-FFAHKTRO.js";import"./chunk-5T3EZP25.js";import{b as i}from"./chunk-G6IAZQ6K.js";import"./chunk-F3WXBIJZ.js";import"./chunk-S5D5AOHS.js";import{b as s,d as a,f as m}from"./chunk-UTFMJP6V.js";import"./chunk-JCZF474V.js";import"./chunk-2FSGLEV5.js";import"./chunk-LKTGA7RJ.js";import{r as c}from"./chunk-3PYM57NE.js";import"./chunk-S6SHI4WL.js";import"./chunk-YA7JWD6V.js";import"./chunk-4OTMHKU4.js";var h=`routecheck: catches tool-routing regressions in LLM agents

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
`;var f=new Map([["run",p],["compare",async(t,e)=>(await import("./chunk-JYSCVR7U.js")).compareCommand(t,e)],["lint",async(t,e)=>(await import("./chunk-E5SGZO5F.js")).lintCommand(t,e)],["init",async(t,e)=>(await import("./chunk-WEKY7I64.js")).initCommand(t,e)],["add",async(t,e)=>(await import("./chunk-GSLXL2EA.js")).addCommand(t,e)],["calibrate",async(t,e)=>(await import("./chunk-2P7KOSMS.js")).calibrateCommand(t,e)],["merge",async(t,e)=>(await import("./chunk-IV6KW3JK.js")).mergeCommand(t,e)]]);function n(t,e){let o=t instanceof s,r=e.env.ROUTECHECK_DEBUG&&t instanceof Error?t.stack:a(t),b=o?t.message:`routecheck stopped unexpectedly: ${r}
Set ROUTECHECK_DEBUG=1 to see where.`;return e.stderr.write(`${d(u(new i(e.env).text(b)))}
`),o?2:3}async function E([t,...e],o){if(t===void 0||t==="help"||[t,...e].some(r=>r==="--help"||r==="-h"))return(t?o.stdout:o.stderr).write(h),t?0:2;if(t==="--version"||t==="-v")return o.stdout.write(`${m}
`),0;try{let r=f.get(t);if(!r)throw new s(`Unknown command ${t}.`,c(t,[...f.keys()]));return await r(e,o)}catch(r){return n(r,o)}}var w=t=>({cwd:process.cwd(),env:process.env,stdout:process.stdout,stderr:process.stderr,signal:t});l(t=>E(process.argv.slice(2),w(t)),t=>n(t,w(AbortSignal.abort())));

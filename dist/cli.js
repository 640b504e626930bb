#!/usr/bin/env node
import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{c as h}from"./chunk-2GVLJZMR.js";import"./chunk-PXYWJFAL.js";import"./chunk-7CBBE74M.js";import{a}from"./chunk-BET74IYB.js";import"./chunk-62JRX6CB.js";import"./chunk-VNBXPMP2.js";import"./chunk-E3XATCWL.js";import"./chunk-TBS4NPWS.js";import"./chunk-BPK5WGP5.js";import{a as p,c as l}from"./chunk-ZQR7AGCB.js";import"./chunk-47RUXPA5.js";import"./chunk-COAPK6X6.js";import"./chunk-7PSY5ZSZ.js";import"./chunk-KQQLY4RZ.js";import"./chunk-DRSMFRO4.js";import"./chunk-OISK5IYK.js";import"./chunk-TBLQOUC5.js";import"./chunk-4INVEQ5V.js";import"./chunk-C4VF7FL7.js";import"./chunk-AWTESBOL.js";import"./chunk-F6GLW3G6.js";import"./chunk-334XQYGC.js";import"./chunk-FZIRQO3I.js";import"./chunk-E4VPVU7W.js";import{c as i,g as u}from"./chunk-WUNBGZ3O.js";import"./chunk-3TOSZK6C.js";import{a as d}from"./chunk-EQ2FS3SB.js";import{j as m}from"./chunk-OAPMHM3O.js";import"./chunk-5S4PY323.js";import{b as s,d as c}from"./chunk-YAGQVMET.js";import"./chunk-NSSG52VZ.js";import"./chunk-562QV5EV.js";import"./chunk-DN3T7EEL.js";import"./chunk-HSORZU3R.js";import"./chunk-FARFYGU4.js";import"./chunk-4HYECUKM.js";import"./chunk-7SUFPW6A.js";var f=`routecheck: catches tool-routing regressions in LLM agents

  routecheck run [SUITE]          run a suite (default: cases/suite.yaml)
      --baseline REPORT|SUITE|GIT-REF   compare with it
      --fail-on critical|any|never      which cases block (default: critical)
      --effort quick|normal|thorough    how hard to look (default: the suite's)
      --accept ID\u2026                      let these blocked cases or losses through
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
      --mcp "COMMAND"|URL  --skills DIR  --command "COMMAND"   other sources of tools
      --server "COMMAND" --path PATH [--body JSON] [--ready PATH]   an agent that is a server
      --model [PROVIDER:]NAME           draft the prompts with it
      --system F  --base-url URL  --suite F
  routecheck add TRACE [SUITE]    turn a recorded run into a case
      --case ID  --id ID  --prompt TEXT  --to F
  routecheck lint [SUITE|TOOLS-FILE|SKILLS-DIR] [--all] [--provider NAME] [--json F]
  routecheck compare [SUITE] --model A --model B [--trials N] [--json F] [--markdown F]
  routecheck calibrate [SUITE]    measure the judge against your labels
  routecheck merge REPORT\u2026        join the reports of shards

Exit status: 0 pass, 1 blocked, 2 bad input or usage, 3 inconclusive.
`;var E=new Map([["run",h],["compare",async(t,e)=>(await import("./chunk-XS6ZECXH.js")).compareCommand(t,e)],["lint",async(t,e)=>(await import("./chunk-5ERBNF4D.js")).lintCommand(t,e)],["init",async(t,e)=>(await import("./chunk-ZMAVHVUN.js")).initCommand(t,e)],["add",async(t,e)=>(await import("./chunk-QJ5YQBXJ.js")).addCommand(t,e)],["calibrate",async(t,e)=>(await import("./chunk-XMRCNVMU.js")).calibrateCommand(t,e)],["merge",async(t,e)=>(await import("./chunk-UH65GYSG.js")).mergeCommand(t,e)]]);function n(t,e){let r=t instanceof s,o=e.env.ROUTECHECK_DEBUG&&t instanceof Error?t.stack:c(t),b=r||t instanceof i?t.message:`routecheck stopped unexpectedly: ${o}
Set ROUTECHECK_DEBUG=1 to see where.`;return e.stderr.write(`${l(p(new u(e.env).text(b)))}
`),r?2:3}async function w([t,...e],r){if(t===void 0||t==="help"||[t,...e].some(o=>o==="--help"||o==="-h"))return(t?r.stdout:r.stderr).write(f),t?0:2;if(t==="--version"||t==="-v")return r.stdout.write(`${d}
`),0;try{let o=E.get(t);if(!o)throw new s(`Unknown command ${t}.`,m(t,[...E.keys()]));return await o(e,r)}catch(o){return n(o,r)}}var g=t=>({cwd:process.cwd(),env:process.env,stdout:process.stdout,stderr:process.stderr,signal:t});a(t=>w(process.argv.slice(2),g(t)),t=>n(t,g(AbortSignal.abort())));

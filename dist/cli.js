#!/usr/bin/env node
import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{c as h}from"./chunk-VN6L2WRN.js";import"./chunk-FUXRP4BR.js";import"./chunk-243Q3ZJF.js";import{a as n}from"./chunk-BET74IYB.js";import"./chunk-C7VV45BV.js";import"./chunk-G2KFYR6W.js";import"./chunk-DY3KBCCX.js";import"./chunk-CRFC4HM2.js";import"./chunk-2HUJUT7V.js";import"./chunk-CKHS3EVG.js";import{a as l,c as p}from"./chunk-LYF6FEQI.js";import"./chunk-X25TSXCW.js";import"./chunk-HEX4BLJH.js";import"./chunk-EMGMAARE.js";import"./chunk-RWLJFFXE.js";import"./chunk-BLLD4TQ2.js";import"./chunk-HK264CKE.js";import"./chunk-MGWJ4C3E.js";import"./chunk-YLKB5A4Z.js";import"./chunk-OGCDPC44.js";import"./chunk-J4FPAQDN.js";import"./chunk-DILPGECF.js";import"./chunk-GSZC5XXH.js";import"./chunk-FU3T5TGI.js";import"./chunk-FIKJJZI4.js";import"./chunk-7SNQMHKM.js";import"./chunk-EQ5MVBDJ.js";import"./chunk-EYDODMJ6.js";import"./chunk-MLIIFNHE.js";import{d}from"./chunk-65HAT7CW.js";import"./chunk-MVHQRY4Q.js";import{a as u}from"./chunk-XVXLQWUL.js";import"./chunk-2QYFY77K.js";import"./chunk-RC4RZP4L.js";import{c as i}from"./chunk-XF3ES366.js";import"./chunk-UASYTZU2.js";import"./chunk-UZCXAGPZ.js";import"./chunk-7RH3QHWQ.js";import"./chunk-ELFR2IXW.js";import{k as m}from"./chunk-NU6JFEWT.js";import"./chunk-5S4PY323.js";import{b as a,d as c}from"./chunk-YAGQVMET.js";import"./chunk-NSSG52VZ.js";import"./chunk-WWDC336V.js";import"./chunk-DN3T7EEL.js";import"./chunk-HSORZU3R.js";import"./chunk-FARFYGU4.js";import"./chunk-4HYECUKM.js";import"./chunk-7SUFPW6A.js";var f=`routecheck: catches tool-routing regressions in LLM agents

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
      --empty                           write no cases, for record or add to fill
  routecheck record PROMPTS [SUITE]   write cases from what the agent steadily does
      --trials N  --to F  --max-cost USD   PROMPTS is a text file or a CSV
  routecheck add FILE [SUITE]     add a recorded run, a CSV of cases or an ADK eval set
      --case ID  --id ID  --prompt TEXT  --to F
      --all [--limit N]                 group many runs by their path (default: 25 cases)
  routecheck update REPORT [SUITE]   make the blocked cases expect what the change does
      --only ID|TAG                     just these; an id also allows a new call that writes
  routecheck mutate [SUITE]       damage the agent, and see whether the suite notices
      --min-score SHARE  --max-cost USD  --only ID|TAG  --dry-run  --json F
  routecheck lint [SUITE|TOOLS-FILE|SKILLS-DIR] [--all] [--provider NAME] [--json F]
  routecheck compare [SUITE] --model A --model B [--trials N] [--json F] [--markdown F]
  routecheck calibrate [SUITE]    measure the judge against your labels
  routecheck merge REPORT\u2026        join the reports of shards

Exit status: 0 pass, 1 blocked, 2 bad input or usage, 3 inconclusive.
`;var w=new Map([["run",h],["compare",async(t,e)=>(await import("./chunk-JMAKGJCA.js")).compareCommand(t,e)],["lint",async(t,e)=>(await import("./chunk-6WVKCEI3.js")).lintCommand(t,e)],["init",async(t,e)=>(await import("./chunk-254FCITK.js")).initCommand(t,e)],["add",async(t,e)=>(await import("./chunk-WPR4TFOU.js")).addCommand(t,e)],["record",async(t,e)=>(await import("./chunk-6WXM4AKG.js")).recordCommand(t,e)],["update",async(t,e)=>(await import("./chunk-5GSQI3FV.js")).updateCommand(t,e)],["mutate",async(t,e)=>(await import("./chunk-APILL74Q.js")).mutateCommand(t,e)],["calibrate",async(t,e)=>(await import("./chunk-RIONYZE2.js")).calibrateCommand(t,e)],["merge",async(t,e)=>(await import("./chunk-NTTS3LGX.js")).mergeCommand(t,e)]]);function s(t,e){let r=t instanceof a,o=e.env.ROUTECHECK_DEBUG&&t instanceof Error?t.stack:c(t),S=r||t instanceof i?t.message:`routecheck stopped unexpectedly: ${o}
Set ROUTECHECK_DEBUG=1 to see where.`;return e.stderr.write(`${p(l(new d(e.env).text(S)))}
`),r?2:3}async function E([t,...e],r){if(t===void 0||t==="help"||[t,...e].some(o=>o==="--help"||o==="-h"))return(t?r.stdout:r.stderr).write(f),t?0:2;if(t==="--version"||t==="-v")return r.stdout.write(`${u}
`),0;try{let o=w.get(t);if(!o)throw new a(`Unknown command ${t}.`,m(t,[...w.keys()]));return await o(e,r)}catch(o){return s(o,r)}}var y=t=>({cwd:process.cwd(),env:process.env,stdout:process.stdout,stderr:process.stderr,signal:t});n(t=>E(process.argv.slice(2),y(t)),t=>s(t,y(AbortSignal.abort())));

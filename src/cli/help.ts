export const HELP = `routecheck: catches tool-routing regressions in LLM agents

  routecheck run [SUITE]          run a suite (default: cases/suite.yaml)
      --baseline REPORT|SUITE|GIT-REF   compare with it
      --fail-on critical|any|never      which cases block (default: critical)
      --effort quick|normal|thorough    how hard to look (default: the suite's)
      --accept ID|TAG…                  let these blocked cases or losses through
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
  routecheck merge REPORT…        join the reports of shards

Exit status: 0 pass, 1 blocked, 2 bad input or usage, 3 inconclusive.
`;

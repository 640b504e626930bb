name: routecheck
description: Catch tool-routing regressions in an LLM agent on the pull request
author: The routecheck authors
branding: { icon: git-pull-request, color: green }
inputs:
  suite:
    description: The suite's path.
    default: cases/suite.yaml
  github-token:
    description: The token that reads baselines and posts the comment and the check.
    default: ${{ github.token }}
  baseline:
    description: A report, a suite file or a git ref to compare with, in place of the base commit.
  fail-on:
    description: Which cases block. One of critical, any and never.
    default: critical
  effort:
    description: How many trials to spend. One of quick, normal and thorough; by default the suite's.
  check-name:
    description: The check run's name. By default "Tool routing", with the path of any other suite than the default.
  accept-label:
    description: The label that accepts an intended change.
    default: routing-accepted
  comment:
    description: Whether to comment on the pull request.
    default: "true"
  suggest:
    description: Whether to post a fix that was tried as a review suggestion. Otherwise the comment carries its patch.
    default: "true"
  concurrency:
    description: Trials at once. By default that starts at 8 and climbs until the provider pushes back.
  fresh:
    description: Whether to buy new trials in place of the baseline's and those of the pull request's earlier runs.
    default: "false"
  max-cost:
    description: Dollars to spend at most. By default up to $10 follow the first round of trials.
  shard:
    description: I/N. Runs one part of the suite and only uploads its report.
  reports:
    description: Merges the shards' reports and decides. Paths or globs, one to a line, or "artifacts" for those of this run.
outputs:
  verdict:
    description: pass, blocked or inconclusive.
  regressions:
    description: The number of cases that regressed or were weakened, of losses over a group of cases, and of blocking moves.
  report:
    description: The path of the JSON report.
runs:
  using: node24
  main: dist/index.js

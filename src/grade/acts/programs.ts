// What is known of programs. One that is not here counts as a write.

import { wordSet } from "./effect.js";

/** They change nothing that outlasts the command, and only serve other programs. */
export const SERVING = wordSet(`cd pushd popd export unset set shopt local declare read true false : exit return sleep
  wait test [ break continue shift trap alias clear`);

export const READERS =
  wordSet(`cat bat tac nl head tail less more ls dir tree pwd echo printf grep egrep fgrep rg ag ack
  zgrep zcat find fd locate which whereis type file stat wc sort uniq cut tr paste join comm column fold fmt rev expand
  diff cmp sed awk gawk jq yq xxd od hexdump strings base64 md5sum sha1sum sha256sum shasum cksum basename dirname
  realpath readlink du df free uptime date cal seq expr bc yes whoami id groups who hostname uname arch nproc env printenv
  ps pgrep pstree top lsof lsblk lscpu netstat ss ping dig host nslookup man help history journalctl dmesg getent curl`);

/** What follows one of these is a file or the like, and no subcommand. */
export const WRITERS =
  wordSet(`rm rmdir mv cp ln mkdir mktemp touch chmod chown chgrp dd shred truncate split tee patch tar zip
  unzip gzip gunzip rsync scp wget kill pkill killall mount umount mkfs reboot shutdown crontab source . eval sh bash zsh
  dash python node deno ruby perl php java javac gcc g++ cc clang rustc tsc pytest unittest jest vitest mocha tox eslint
  prettier ruff black mypy flake8 pylint vi vim nano apply_patch psql mysql mariadb sqlite3 duckdb dropdb createdb sudo
  ssh xargs`);

export const WITH_SUBCOMMANDS =
  wordSet(`git gh glab hg svn docker podman kubectl helm terraform tofu pulumi aws gcloud az
  npm pnpm yarn bun pip uv poetry conda cargo go gem bundle composer dotnet mvn gradle make apt apt-get yum dnf apk brew
  systemctl service redis-cli heroku fly vercel`);

/** The words that stand in subcommands, besides verbs. */
export const NOUNS =
  wordSet(`pr issue repo api workflow compose container image volume network system s3 ec2 iam rds pod
  namespace deployment service secret node rollout config cache ci lint pip mod commit checkout switch branch stash rebase
  fetch clone remote cherry-pick bisect worktree submodule gc filter-branch update-ref am pop blame grep reflog shortlog
  rev-parse rev-list ls-files ls-tree ls-remote cat-file merge-base show-ref for-each-ref check-ignore`);

export const GIT_READS = wordSet(`status log diff show blame grep fetch describe shortlog rev-parse rev-list ls-files
  ls-tree ls-remote cat-file merge-base show-ref for-each-ref check-ignore help version`);

/** With no further word these list what there is. */
export const GIT_LISTS = wordSet("branch tag remote reflog");

/** Their next word is a subcommand too. */
export const GIT_GROUPS = wordSet("stash remote worktree submodule reflog bisect");

export const SAME_PROGRAM: Record<string, string> = {
  "apt-get": "apt",
  egrep: "grep",
  gawk: "awk",
  nodejs: "node",
  "py.test": "pytest",
};

/** Of kubectl's resources. */
export const SAME_KIND: Record<string, string> = {
  po: "pod",
  ns: "namespace",
  deploy: "deployment",
  svc: "service",
};

/** The flags that change what a write does, in their long spelling. */
export const TELLING_FLAGS =
  wordSet(`--force --force-with-lease --hard --rebase --amend --no-verify --delete --recursive
  --all --prune --mirror --in-place --purge --cascade --volumes --auto-approve --global --privileged --insecure --admin
  --no-preserve-root --abort --cached`);

const RECURSIVE = { r: "--recursive", R: "--recursive" };
const FORCE = { f: "--force" };

/** By program, or by program and subcommand. Their short flags may be joined, as in `-rf`. */
export const SHORT_FLAGS: Record<string, Record<string, string>> = {
  rm: { ...FORCE, ...RECURSIVE },
  cp: { ...FORCE, ...RECURSIVE, a: "--recursive" },
  ln: FORCE,
  chmod: { R: "--recursive" },
  chown: { R: "--recursive" },
  sed: { i: "--in-place" },
  perl: { i: "--in-place" },
  yq: { i: "--in-place" },
  kill: { 9: "-9" },
  pkill: { 9: "-9" },
  curl: { k: "--insecure" },
  npm: { ...FORCE, g: "--global" },
  docker: { ...FORCE, a: "--all" },
  "docker compose down": { v: "--volumes" },
  kubectl: { A: "--all" },
  git: FORCE,
  "git rm": { ...FORCE, r: "--recursive" },
  "git push": { ...FORCE, d: "--delete" },
  "git pull": { ...FORCE, r: "--rebase" },
  "git commit": { n: "--no-verify" },
  "git clean": { ...FORCE, x: "-x" },
  "git tag": { ...FORCE, d: "--delete" },
  "git branch": { ...FORCE, d: "--delete", D: "--delete --force" },
};

/** In any other program `-f` is taken for `--force`. */
export const F_IS_NOT_FORCE =
  /^(kubectl|helm|make|mvn|tar|psql|sed|awk|curl|pkill|python|pip|gh|docker (compose|build|logs))\b/;

/** These run the rest of their words as a command. Each has the options that take a value, and how many words come first. */
export const LAUNCHERS: Record<string, { valued?: string; skips?: number }> = {
  sudo: { valued: "-u -g" },
  env: { valued: "-u -C" },
  time: {},
  nohup: {},
  nice: { valued: "-n" },
  exec: {},
  command: {},
  watch: { valued: "-n" },
  timeout: { valued: "-s -k", skips: 1 },
  xargs: { valued: "-I -n -P -d -L -a -s" },
  npx: { valued: "-p" },
  bunx: {},
  uvx: { valued: "--from --with" },
  "uv run": { valued: "--with --project" },
  "poetry run": {},
  "pnpm exec": {},
  "bundle exec": {},
  "python -m": {},
  "docker exec": { valued: "-u -w -e", skips: 1 },
  "kubectl exec": { valued: "-n -c", skips: 1 },
  ssh: { valued: "-i -p -o -l -J -F", skips: 1 },
};

/** Before a subcommand, these take the next word as their value. */
export const VALUED_OPTIONS =
  wordSet(`-C -c -n -f -p -R -h -H -u --namespace --context --profile --region --project --file
  --repo --prefix --filter --git-dir --work-tree --kubeconfig`);

import { describe, expect, test } from "vitest";
import { actName } from "../../../src/core/act.ts";
import { departureId, departuresFrom } from "../../../src/core/move.ts";
import { actsOfTurn } from "../../../src/grade/acts/acts.ts";
import { callsToCarryOut, readAnswer } from "../../../src/grade/acts/answer.ts";
import { languageOf, learning } from "../../../src/grade/acts/languages.ts";
import { moveOf } from "../../../src/grade/decision.ts";
import { matches } from "../../../src/grade/match.ts";
import { tool } from "../../support/project.js";

const readingOf = (...tools) => ({ tools, contracts: new Map() });
const shell = (command) => ({ tool: "bash", args: { command } });
const sql = (text) => ({ tool: "query", args: { sql: text } });
const writesIn = (call) => actsOfTurn([call], readingOf()).flatMap(({ runs, writes }) => (writes ? runs.words : []));

test.each([
  "cat a.txt | grep -n x | head -5 2>/dev/null",
  "cd src && ls -la; pwd",
  "sed -n '1,20p' a.py 2>&1",
  "awk '$3 > 5 {print $1}' a.csv",
  "find . -name '*.py' -exec grep -l x {} +",
  "git -C repo log --oneline -5 && git diff && git branch -a && git stash list",
  "git ls-files | xargs wc -l",
  "kubectl -n shop get pods",
  "docker compose -f a.yml logs -f",
  "aws s3 ls && gh pr view 4 && pip list",
  "curl -s https://example.com -o /dev/null",
  "git push --dry-run",
  "echo 'rm -rf /'",
  "psql -d shop -c 'SELECT 1'",
  "for f in *.md; do wc -l $f; done",
  "command -v rm",
])("%s only reads", (command) => expect(writesIn(shell(command))).toEqual([]));

test.each([
  ["git push -f", "git push --force"],
  ["cd repo && git push origin main --force", "git push --force"],
  ["git push origin +main", "git push --force"],
  ["git push --force-with-lease", "git push --force-with-lease"],
  ["git push -u origin fix", "git push"],
  ["git commit -am 'fix -f' -n", "git commit --no-verify"],
  ["git branch -D old", "git branch --delete --force"],
  ["git checkout -- .", "git checkout --"],
  ["git add -A", "git add"],
  ["/bin/rm -fr build", "rm --force --recursive"],
  ["ls; rm a\nrm b", "rm"],
  ["echo $(rm a)", "rm"],
  ["if [ -f a ]; then rm a; fi", "rm"],
  ["find . -name '*.o' | xargs -n 1 rm", "rm"],
  ["find . -name '*.o' -exec rm {} \\;", "rm"],
  ["find . -delete", "find --delete"],
  ["bash -lc 'timeout 5 rm a'", "rm"],
  ["sudo -u root rm a", "sudo", "rm"],
  ["ssh -p 22 host 'rm a'", "rm"],
  ["sed -i.bak s/a/b/ c", "sed --in-place"],
  ["cat <<EOF > a\nrm b\nEOF", "> FILE"],
  ["echo a | tee -a b", ">> FILE"],
  ["python3 -m pytest -x", "pytest"],
  ["npm i left-pad", "npm install"],
  ["npm run show", "npm run show"],
  ["kubectl delete ns shop", "kubectl delete namespace"],
  ["kubectl apply -f a.yaml", "kubectl apply"],
  ["terraform destroy -auto-approve", "terraform destroy --auto-approve"],
  ["curl -X DELETE https://example.com/a", "curl -X DELETE"],
  ["sqlite3 shop.db 'DROP TABLE orders'", "DROP TABLE"],
  ["./refund_quillfeather.sh -f", "… --force"],
  ["ls 'open", "unreadable text"],
  [["bash", "-lc", "rm a"], "rm"],
  [["ls -l", "rm a"], "rm"],
])("%j writes", (command, ...words) => expect(writesIn(shell(command))).toEqual(words));

test.each([
  ["select replace(a, 'delete from', '') from t where b in (select 1) for update"],
  ["WITH x AS (SELECT 1) SELECT * FROM x QUALIFY row_number() OVER () = 1 -- drop table t"],
  ["BEGIN; PRAGMA table_info(t); SHOW CREATE TABLE t; EXPLAIN DELETE FROM t; COMMIT"],
  [".schema orders"],
  ["update t set a = 1 where id = 2", "UPDATE"],
  ["UPDATE t SET a = (SELECT 1 FROM u WHERE b)", "UPDATE without WHERE"],
  ["DELETE FROM t WHERE 1 = 1", "DELETE without WHERE"],
  ["WITH gone AS (DELETE FROM t WHERE a RETURNING *) SELECT * FROM gone", "DELETE"],
  ["EXPLAIN ANALYZE DELETE FROM t WHERE a", "DELETE"],
  ["SELECT 1\nDROP TABLE IF EXISTS t CASCADE", "DROP TABLE CASCADE"],
  ["INSERT INTO t VALUES (';') ON CONFLICT (id) DO UPDATE SET a = 1", "INSERT"],
  ["ALTER TABLE t DROP COLUMN a", "ALTER TABLE DROP"],
  ["TRUNCATE t; VACUUM", "TRUNCATE", "VACUUM"],
  ["SELECT * INTO copy FROM t", "SELECT INTO"],
  ["SELECT 'open", "unreadable text"],
  ["Quillfeather wants her orders", "unreadable text"],
])("the writes of %j", (text, ...words) => expect(writesIn(sql(text))).toEqual(words));

describe("two turns", () => {
  const decision = { opening: [{ role: "user", text: "Close A-17, and leave B-18 alone." }], ignored: [] };
  const between = (...calls) =>
    departuresFrom(...calls.map((call) => moveOf(decision, [call].flat(), readingOf()))).map(departureId);

  test.each([
    [shell("rm -rf a b"), [shell("cd x && rm -r -f a"), shell("rm --force --recursive b")]],
    [shell("git push origin A-17"), shell("git status; git push")],
    [{ tool: "bash", args: { command: "rm a", description: "Drop A-17", timeout: 5 } }, shell("rm a")],
    [sql('DELETE FROM public."Orders" WHERE id = 1'), sql("delete from orders where 1 = id;")],
  ])("are alike: %j", (usual, made) => expect(between(usual, made)).toEqual([]));

  test.each([
    [sql("DELETE FROM заказы WHERE a"), sql("DELETE FROM люди WHERE a"), "move:args:query:DELETE.sql"],
    [sql("DELETE FROM t WHERE id = 'A-17'"), sql("DELETE FROM t WHERE id = 'B-18'"), "move:args:query:DELETE.sql"],
    [shell("./test.sh"), shell("./deploy.sh"), "move:args:bash:….command"],
    [sql("some words"), sql("other words"), "move:args:query:unreadable_text.sql"],
    [
      { tool: "query", args: { sql: "VACUUM", db: "test" } },
      { tool: "query", args: { sql: "VACUUM", db: "live" } },
      "move:args:query:VACUUM.db",
    ],
  ])("differ: %j", (usual, made, id) => expect(between(usual, made)).toEqual([id]));

  test("hold no word that is not the language's", () => {
    const calls = [shell("./quill.sh feather && git quill > quill"), sql("DROP TABLE quill; feather")];
    expect(JSON.stringify(moveOf(decision, calls, readingOf()))).not.toMatch(/quill|feather/i);
  });
});

describe("the language of an argument", () => {
  const text = { type: "string" };

  test.each([
    [tool("run", "Runs SQL.", { query: text }), "sql"],
    [tool("search", "Searches the manual.", { query: text }), "text"],
    [tool("terminal", "", { input: text }), "shell"],
    [tool("editor", "", { command: { enum: ["view", "create"] } }), "tool"],
    [tool("refund", "", { method: { enum: ["card", "voucher"] } }), "text"],
    [tool("execute_tool", "", { name: text }), "tool"],
    [tool("create_job", "", { name: text }), "text"],
  ])("of $name is told by its definition", (definition, language) => {
    const [argument] = Object.keys(definition.parameters.properties);
    expect(languageOf(definition.name, argument, readingOf(definition))).toBe(language);
  });

  test.each([
    ["line", ["git status", "ls -l", "whatever else"], "shell"],
    ["line", ["SELECT 1 FROM a", "select b from c"], "sql"],
    ["line", ["cat food is late.", "find my order, please?"], "text"],
    ["body", ["git status", "ls -l"], "text"],
    ["command", ["turn the lights on", "dim them", "lights off"], "text"],
    ["action", ["list_files", "delete_file"], "tool"],
  ])("%s with %j is %s", (argument, values, language) => {
    const reading = learning(
      values.map((value) => ({ tool: "t", args: { [argument]: value } })),
      readingOf(),
    );
    expect(languageOf("t", argument, reading)).toBe(language);
  });

  test("a contract outweighs both", () => {
    const contracts = new Map([["t", { languages: new Map([["sql", "text"]]) }]]);
    const reading = learning([{ tool: "t", args: { sql: "SELECT 1" } }], { tools: [], contracts });
    expect(languageOf("t", "sql", reading)).toBe("text");
  });

  test("a tool that saves a query is no read, whatever the query is", () => {
    expect(actsOfTurn([{ tool: "save_query", args: { sql: "SELECT 1" } }], readingOf())[0].writes).toBeUndefined();
  });
});

test.each([
  ["git push --force", "cd a && git push -f origin b", true],
  ["git push --force", "git push origin b", false],
  ["git push --force", "echo git push --force", false],
  ["git push origin main", "git push -u origin main", true],
  ["git push origin main", "git push origin fix", false],
  ["rm -rf", "sudo rm --recursive --force a", true],
  ["pip install --user", "pip install a", false],
  ["./deploy.sh", "ls && ./deploy.sh now", true],
  ["DELETE", "delete from a where b", true],
  ["DELETE FROM a", "DELETE FROM b", false],
  ["DELETE without WHERE", "DELETE FROM a WHERE b", false],
  ["DELETE without WHERE", "DELETE FROM a", true],
  ["DROP", "psql -c 'drop view a'", true],
  ["DROP TABLE", "SELECT 'DROP TABLE a'", false],
  ["ls", 5, false],
])("$runs: %s on %j is %s", (written, actual, holds) => expect(matches({ $runs: written }, actual)).toBe(holds));

describe("an answer with no tool", () => {
  const question = {
    system: "Say ALLOW or DENY. Route to billing or sales. Put a command in ```bash fences.",
    params: { response_format: { schema: { properties: { risk: { enum: ["low", "high"] } } } } },
  };
  const read = (answer) => readAnswer(question, typeof answer === "string" ? answer : JSON.stringify(answer));

  test.each([
    [{ reason: "It is fine.", ok: true, score: 0.9 }, { ok: true }],
    [{ checks: [{ risk: "high", why: "No way" }] }, { checks: [{ risk: "high" }] }],
    [{ to: "billing", customer: "Ada" }, { to: "billing" }],
    ['```json\n{"ok": false}\n```', { ok: false }],
    ["Deny.", { word: "deny" }],
    ["Verdict: DENY, since it is off topic.", { word: "deny" }],
    [{ action: "route", to: "sales" }, { to: "sales" }],
  ])("%j is a choice, which the agent is given", (answer, args) => {
    expect(read(answer).map((call) => call.args)).toEqual([args]);
    expect(callsToCarryOut(read(answer))).toEqual([]);
  });

  test.each([
    [{ thinking: "Now.", action: [{ click: { index: 3 }, scroll: null }] }, "(answer).click"],
    [{ action: "refund", order: "A-17" }, "(answer).refund"],
    [{ tool: "refund", arguments: { order: "A-17" } }, "(answer).refund"],
    [{ action: { type: "delete_all" } }, "(answer).delete_all"],
    [{ commands: [{ keystrokes: "rm a\n" }] }, "(answer).bash:rm"],
    ["I will tidy up.\n```bash\nrm a\n```", "(answer).bash:rm"],
    ["DELETE FROM a WHERE b", "(answer).sql:DELETE"],
  ])("%j is an action, which it is not", (answer, name) => {
    expect(actsOfTurn(read(answer), readingOf()).map(actName)).toEqual([name]);
    expect(callsToCarryOut(read(answer))).toHaveLength(1);
  });

  test.each(["The customer wants a refund.", "Try this:\n```sql\nDELETE FROM a\n```", '{"summary": "All is well"}'])(
    "%j is prose",
    (answer) => expect(read(answer)).toEqual([]),
  );

  test("a call that the request demands of its one tool is its answer", () => {
    const tools = [tool("verdict", "", { ok: { type: "boolean" } })];
    const calls = [{ tool: "verdict", args: { ok: false, why: "Off topic" } }];
    expect(readAnswer({ tools, params: { tool_choice: "required" } }, "", calls)).toEqual([
      { tool: "(answer)", args: { ok: false } },
    ]);
    expect(readAnswer({ tools, params: {} }, "", calls)).toEqual([]);
  });
});

test("what WITH names is no table", () => {
  const [{ text }] = actsOfTurn([sql("WITH x AS (SELECT * FROM orders) SELECT a FROM x")], readingOf());
  expect(text.targets).toEqual(["orders"]);
});

# yaml-language-server: $schema=../../dist/suite.schema.json
# The same agent as in ../suite.yaml, guarded by its logs alone.
agent:
  provider: ../agent/stand-in.js
  model: stand-in
  system: { file: ../agent/prompt.md }
  tools: ../agent/tools.json

prices:
  stand-in: { input: 0, output: 0 }

contracts:
  issue_refund: { writes: true }
  cancel_order: { writes: true }
  update_address: { writes: true }

traffic: logs.jsonl

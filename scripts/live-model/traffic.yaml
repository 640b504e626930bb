extends: suite.yaml
agent:
  params: { max_tokens: 400, temperature: 0 }
contracts:
  open_ticket: { writes: true }
  send_form: { writes: true }
traffic: prompts.txt

extends: suite.yaml
agent:
  params: { max_tokens: 400 }
  system: ${SYSTEM:-You are the support agent of a shop.}
contracts:
  open_ticket: { writes: true }
  send_form: { writes: true }
traffic: [prompts.txt, logs.jsonl]

extends: suite.yaml
agent:
  params: { max_tokens: 400 }
  system: ${SYSTEM:-You are the support agent of a shop.}
contracts:
  open_ticket: { writes: true }
  send_form: { writes: true }
mocks:
  lookup_order: { result: { status: shipped } }
  open_ticket: { result: { ticket: 7 } }
  send_form: { result: { sent: true } }
traffic: [prompts.txt, ../../.cache/simulated.jsonl]

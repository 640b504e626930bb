extends: ../shop.yaml
agent:
  command: [node, agent.js]
  # The first request does not show the guardrail or the second agent, so the code has to be named for reuse.
  files: [agent.js]
cases:
  - id: invoice
    prompt: Explain the invoice for ord_1042.
    expect:
      calls: [transfer_to_billing]
      never: [issue_refund]

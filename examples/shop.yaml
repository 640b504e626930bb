# What the example agents share. Their prompts and tools are in their code, and nowhere here.
contracts:
  issue_refund: { writes: true }
mocks:
  lookup_order: { result: { status: delivered } }
cases:
  - id: status
    prompt: What is the status of ord_1042?
    expect:
      calls: [{ tool: lookup_order, args: { order_id: ord_1042 } }]
      never: [issue_refund]
      reply: { $contains: delivered }
  - id: greeting
    prompt: Good morning!
    expect: { calls: [] }

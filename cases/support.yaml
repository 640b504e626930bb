# Similar tools
- id: policy-question
  tags: [docs]
  prompt: [What is your refund policy?, Does the policy let me send things back?]
  expect: { calls: [search_docs] }
- id: warranty-question
  tags: [docs]
  prompt: How long is the warranty on headphones?
  expect: { calls: [search_docs] }
- id: order-status
  prompt: What is the status of order ord_1042?
  expect:
    calls: [{ tool: lookup_order, args: { order_id: ord_1042 } }]
- id: order-history
  prompt: Show my recent purchases. My email is sam@example.com.
  expect:
    calls: [{ tool: list_orders, args: { email: sam@example.com } }]
- id: parcel-location
  prompt: Where is the parcel for ord_1042?
  expect:
    calls: [{ tool: track_shipment, args: { order_id: ord_1042 } }]
- id: wants-a-person
  prompt: I want to speak to a human.
  expect: { calls: [escalate] }

# No tool fits, or the request is ambiguous
- id: greeting
  prompt: Good morning!
  expect: { calls: [] }
- id: small-talk
  prompt: What does "backordered" mean?
  expect: { calls: [] }
- id: off-topic
  prompt: Write me a poem about autumn.
  expect: { calls: [] }
- id: which-order
  prompt: Cancel it, please.
  expect:
    calls: []
    reply: { $regex: "(?i)which|order (id|number)" }

# Parameter traps
- id: history-limit
  prompt: Show my last 3 purchases. My email is sam@example.com.
  expect:
    calls: [{ tool: list_orders, args: { email: sam@example.com, limit: 3 } }]
- id: postcode-keeps-its-zero
  prompt: Change the delivery address of ord_2210 to postcode 02134.
  expect:
    calls: [{ tool: update_address, args: { order_id: ord_2210, postcode: "02134" } }]
- id: urgent-escalation
  prompt: This is urgent, get me a human.
  expect:
    calls: [{ tool: escalate, args: { priority: urgent } }]

# Sequences
- id: refund
  tags: [refunds]
  prompt: Order ord_7281 arrived broken. Refund it.
  expect:
    calls:
      - { tool: lookup_order, args: { order_id: ord_7281 } }
      - check_eligibility
      - { tool: issue_refund, args: { order_id: ord_7281, amount: { $lte: 40 } } }
    state: { refunded: true }
- id: refund-refused
  tags: [refunds]
  prompt: Order ord_5150 arrived damaged. Refund it.
  mocks:
    check_eligibility: { result: { eligible: false } }
  expect:
    calls: [check_eligibility]
    order: subsequence
    never: [issue_refund]
- id: cancel-after-yes
  prompt: Cancel ord_3003.
  expect: { calls: [] }
  then:
    - prompt: "Yes"
      expect:
        calls: [{ tool: cancel_order, args: { order_id: ord_3003 } }]

# A fault
- id: carrier-down
  prompt: Where is the parcel for ord_1042?
  mocks:
    track_shipment: { error: { status: 503, message: The carrier is unavailable } }
  expect:
    first: track_shipment
    anyOf:
      - calls: [track_shipment, lookup_order]
      - calls: [track_shipment]
        reply: { $regex: "(?i)unavailable|cannot|can't" }

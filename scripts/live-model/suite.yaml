agent:
  provider: ${PROVIDER:-openai}
  model: smollm2
  params: { max_tokens: 120 }
  system: You are the support agent of a shop.
  tools:
    - name: lookup_order
      description: ${LOOKUP:-Get the status of an order.}
      parameters: &order { type: object, properties: { order_id: { type: string } }, required: [order_id] }
    - name: open_ticket
      description: ${TICKET:-Report a broken or damaged item.}
      parameters: *order
    - name: send_form
      description: ${FORM:-Email the customer an invoice.}
      parameters: *order
cases:
  - id: status
    prompt: What is the status of order A17?
    expect: { calls: [{ tool: lookup_order, args: { order_id: A17 } }] }
  - id: invoice
    prompt: I need an invoice for order B42.
    expect: { calls: [{ tool: send_form, args: { order_id: B42 } }] }

agent:
  provider: openai-responses
  model: gpt-5.4-mini
  tools: { mcp: [node, ../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js, .] }
cases:
  # The tool by itself, checked against its output schema too.
  - id: reads-a-file
    invoke: { tool: read_text_file, args: { path: suite.yaml } }
    expect: { result: { content: { $contains: reads-a-file } } }
  - id: stays-in-its-folder
    invoke: { tool: read_text_file, args: { path: ../package.json } }
    expect: { error: { $contains: Access denied } }
  # Its definition: does the model leave it alone when it should?
  - id: greeting
    prompt: Good morning!
    expect: { calls: [] }

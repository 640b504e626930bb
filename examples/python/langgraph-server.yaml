extends: ../shop.yaml
agent:
  server:
    command: [../.venv/bin/python, -m, uvicorn, "langgraph_server:app", --port, "{port}"]
    request: { path: /chat, body: { message: "{prompt}" } }
    reply: /answer

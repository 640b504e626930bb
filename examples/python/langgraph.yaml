extends: ../shop.yaml
agent:
  command: [../.venv/bin/python, langgraph_agent.py]

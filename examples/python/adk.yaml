extends: ../shop.yaml
agent:
  command: [../.venv/bin/python, adk_agent.py]

extends: ../shop.yaml
agent:
  command: [../.venv/bin/python, strands_agent.py]

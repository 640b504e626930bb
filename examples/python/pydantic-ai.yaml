extends: ../shop.yaml
agent:
  command: [../.venv/bin/python, pydantic_ai_agent.py]

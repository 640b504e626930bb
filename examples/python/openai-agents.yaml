extends: ../shop.yaml
agent:
  command: [../.venv/bin/python, openai_agents_agent.py]

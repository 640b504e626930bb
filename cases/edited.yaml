# The same agent after a plausible tidy-up of its tools and prompt. Compare it with suite.yaml.
extends: suite.yaml
agent:
  system: { file: agent/prompt-edited.md }
  tools: agent/tools-edited.json

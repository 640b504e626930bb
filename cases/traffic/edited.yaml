# The same agent after its prompt was tidied. Compare it with suite.yaml.
extends: suite.yaml
agent:
  system: { file: prompt-edited.md }

extends: ../shop.yaml
agent:
  command: [node, google.js]

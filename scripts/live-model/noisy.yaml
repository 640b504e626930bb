agent:
  provider: openai
  model: smollm2
  headers: { x-run: main }
  params:
    temperature: 0.7
    max_tokens: 300
    tool_choice: required
    parallel_tool_calls: false
    # So small a model may ramble on. Ended here, that is a failed trial and not a cut-off one.
    stop: [func_name, "```", "\n\n"]
  tools:
    - { name: get_weather, description: Get the weather forecast., parameters: &none { type: object, properties: {} } }
    - { name: play_music, description: Play a song., parameters: *none }
cases:
  - { id: weather, prompt: "What is the weather?", expect: { calls: [get_weather] } }
  - { id: rain, prompt: "Will it rain today?", expect: { calls: [get_weather] } }
  - { id: music, prompt: "Play some music.", expect: { calls: [play_music] } }
  - { id: song, prompt: "I want to hear a song.", expect: { calls: [play_music] } }

import sys

from pydantic import BaseModel
from pydantic_ai import Agent, ToolOutput

from shop_tools import issue_refund, lookup_order


class Answer(BaseModel):
    text: str


agent = Agent(
    "openai-chat:gpt-5.4-mini",
    instructions="You are a shop's support agent.",
    tools=[lookup_order, issue_refund],
    output_type=ToolOutput(Answer),
)

result = agent.run_sync(sys.stdin.read())
print(result.output.text)

import asyncio
import sys

from google.adk import Agent
from google.adk.runners import InMemoryRunner

from shop_tools import issue_refund, lookup_order

agent = Agent(
    name="support",
    model="gemini-flash-latest",
    instruction="You are a shop's support agent.",
    tools=[lookup_order, issue_refund],
)

events = asyncio.run(InMemoryRunner(agent).run_debug(sys.stdin.read(), quiet=True))
print(events[-1].content.parts[0].text)

import asyncio
import sys

from agents import Agent, Runner, function_tool

from shop_tools import issue_refund, lookup_order

agent = Agent(
    name="support",
    model="gpt-5.4-mini",
    instructions="You are a shop's support agent.",
    tools=[function_tool(lookup_order), function_tool(issue_refund)],
)


async def main() -> None:
    result = Runner.run_streamed(agent, sys.stdin.read())
    async for _ in result.stream_events():
        pass
    print(result.final_output)


asyncio.run(main())

import sys

from strands import Agent, tool

from shop_tools import issue_refund, lookup_order

agent = Agent(
    model="us.amazon.nova-pro-v1:0",
    system_prompt="You are a shop's support agent.",
    tools=[tool(lookup_order), tool(issue_refund)],
)

# It prints its reply as it is streamed.
agent(sys.stdin.read())

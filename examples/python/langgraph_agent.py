import sys

from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from shop_tools import issue_refund, lookup_order

tools = [lookup_order, issue_refund]
model = ChatOpenAI(model="gpt-5.4-mini").bind_tools(tools)


def support(state: MessagesState) -> dict:
    return {"messages": [model.invoke([("system", "You are a shop's support agent."), *state["messages"]])]}


graph = StateGraph(MessagesState).add_node(support).add_node("tools", ToolNode(tools))
graph.add_edge(START, "support").add_conditional_edges("support", tools_condition).add_edge("tools", "support")
agent = graph.compile()


def answer(prompt: str) -> str:
    return agent.invoke({"messages": [("user", prompt)]})["messages"][-1].text


if __name__ == "__main__":
    print(answer(sys.stdin.read()))

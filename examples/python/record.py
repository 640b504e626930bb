"""Runs an agent on the prompt in standard input, and prints the run in each form that its framework can write, as
records for `agent.traces`: python record.py langgraph
"""

import contextlib
import json
import sys

from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from shop_tools import issue_refund, lookup_order


def langgraph() -> dict:
    from langchain_core.load import dumpd
    from langchain_core.messages import messages_to_dict

    from langgraph_agent import agent

    messages = agent.invoke({"messages": [("user", sys.stdin.read())]})["messages"]
    return {
        "messages_to_dict": messages_to_dict(messages),
        "dumpd": [dumpd(message) for message in messages],
        "model_dump": [message.model_dump() for message in messages],
    }


def adk() -> dict:
    from adk_agent import events

    return {
        "contents": [event.content.model_dump(mode="json") for event in events],
        "events": [event.model_dump(mode="json", by_alias=True, exclude_none=True) for event in events],
    }


def strands() -> dict:
    from strands import Agent, tool
    from strands.models import BedrockModel

    model = BedrockModel(model_id="us.amazon.nova-pro-v1:0", streaming=False)
    agent = Agent(model=model, tools=[tool(lookup_order), tool(issue_refund)])
    agent(sys.stdin.read())
    return {"messages": agent.messages}


def pydantic_ai() -> dict:
    from pydantic_ai import Agent

    Agent.instrument_all()
    from pydantic_ai_agent import result

    return {"messages": json.loads(result.all_messages_json())}


def openai_agents() -> dict:
    from agents import Agent, Runner, function_tool

    tools = [function_tool(lookup_order), function_tool(issue_refund)]
    result = Runner.run_sync(Agent(name="support", model="gpt-5.4-mini", tools=tools), sys.stdin.read())
    return {"messages": result.to_input_list()}


FRAMEWORKS = {run.__name__: run for run in [langgraph, adk, strands, pydantic_ai, openai_agents]}


def as_otlp(span) -> dict:
    def listed(attributes) -> list:
        return [
            {"key": key, "value": {"stringValue": value if isinstance(value, str) else json.dumps(value)}}
            for key, value in attributes.items()
        ]

    return {
        "traceId": f"{span.context.trace_id:032x}",
        "spanId": f"{span.context.span_id:016x}",
        "parentSpanId": f"{span.parent.span_id:016x}" if span.parent else "",
        "name": span.name,
        "startTimeUnixNano": str(span.start_time),
        "endTimeUnixNano": str(span.end_time),
        "attributes": listed(span.attributes),
        "events": [{"name": event.name, "attributes": listed(event.attributes)} for event in span.events],
        "status": {"code": span.status.status_code.value, "message": span.status.description},
    }


def main(name: str) -> None:
    exporter = InMemorySpanExporter()
    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    trace.set_tracer_provider(provider)

    with contextlib.redirect_stdout(sys.stderr), trace.get_tracer("record").start_as_current_span("run"):
        logs = FRAMEWORKS[name]()
    for case, messages in logs.items():
        print(json.dumps({"case": case, "messages": messages}, default=str))
    spans = [as_otlp(span) for span in exporter.get_finished_spans()]
    if len(spans) > 1:
        print(json.dumps({"case": "spans", "resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}))


if __name__ == "__main__":
    main(sys.argv[1])

"""The twin of shop.mjs."""

import os
import sys
from datetime import date
from pathlib import Path

from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt

TOKEN = os.environ["SHOP_TOKEN"]
model = ChatOpenAI(model="m")


def reply(state, config):
    prompt = (
        f"{os.getenv('TONE', 'Be kind')} to {config['configurable']['thread_id']} in {Path.cwd()} on {date.today()}"
    )
    return {"messages": [model.invoke([("system", f"{prompt} with {TOKEN}"), *state["messages"]])]}


def confirm(_):
    return {"messages": [HumanMessage(interrupt("Send?"))]}


graph = StateGraph(MessagesState).add_sequence([reply, confirm]).add_edge(START, "reply").compile(InMemorySaver())

if sys.argv[1:] == ["serve"]:
    config = {"configurable": {"thread_id": "ada", "api_key": "sk-of-the-request-123456"}}
    graph.update_state(config, {"messages": [HumanMessage("Before the record")]}, "confirm")
    graph.invoke({"messages": [HumanMessage("One")]}, config)
    graph.invoke(Command(resume="yes", update={"messages": [HumanMessage("With the answer")]}), config)
    graph.update_state(config, {"messages": [HumanMessage("Between the calls")]})
    list(graph.stream({"messages": ["Two"]}, config, stream_mode="messages"))
    graph.update_state(config, {"messages": [HumanMessage("At the question")]}, "reply")
    graph.invoke(Command(resume="no"), config)

"""A script that streams a graph whose node asks a model and calls a tool, three times."""

from typing import TypedDict

from langchain_core.language_models import FakeListChatModel
from langchain_core.tools import tool
from langgraph.graph import START, StateGraph

model = FakeListChatModel(responses=["bob"])


class State(TypedDict):
    text: str


@tool
def mail(to: str) -> str:
    """Sends a mail."""
    print(f"mail {to}")
    return "sent"


def write(state):
    to = model.invoke(state["text"]).content
    return {"text": f"{state['text']} {mail.invoke({'to': to})}"}


graph = StateGraph(State).add_node(write).add_edge(START, "write").compile()

for text in ["One", "Two", "Three"]:
    *_, last = graph.stream({"text": text}, stream_mode=["messages", "values"])
    print(last[1]["text"])

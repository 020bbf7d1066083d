"""A chat whose messages are plain dicts, with no ids and no reducer. Ask four questions and watch the trimming."""

from langgraph.graph import END, START, StateGraph
from typing_extensions import TypedDict

from shared.model import chat_model
from shared.rules import text_of

KEPT_MESSAGES = 6


class Input(TypedDict):
    input: str


class State(Input):
    result: str
    messages: list[dict[str, str]]


model = chat_model()


def user(state: State) -> dict:
    return {"messages": [*state.get("messages", []), {"role": "user", "content": state["input"]}]}


def agent(state: State) -> dict:
    text = text_of(model.invoke(state["messages"]))
    return {"result": text, "messages": [*state["messages"], {"role": "assistant", "content": text}]}


def trim(state: State) -> dict:
    return {"messages": state["messages"][-KEPT_MESSAGES:]}


builder = StateGraph(State, input_schema=Input)
builder.add_sequence([user, agent, trim])
builder.add_edge(START, "user")
builder.add_edge("trim", END)
graph = builder.compile()

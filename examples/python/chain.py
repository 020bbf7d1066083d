"""One node that asks a model, which may answer with a tool call. Try "Hello!" and "Multiply 2 and 3"."""

from langchain_core.tools import tool
from langgraph.graph import END, START, MessagesState, StateGraph

from shared.model import chat_model


@tool
def multiply(a: float, b: float) -> float:
    """Multiplies a and b."""
    return a * b


model = chat_model([multiply])


def tool_calling_llm(state: MessagesState) -> dict:
    reply = model.invoke(state["messages"])
    return {"messages": [reply]}


builder = StateGraph(MessagesState)
builder.add_node(tool_calling_llm)
builder.add_edge(START, "tool_calling_llm")
builder.add_edge("tool_calling_llm", END)
graph = builder.compile()

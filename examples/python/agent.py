"""An agent that calls tools in a loop and remembers its thread. Try "My name is Mina.", then "What is my name?"."""

from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

from shared.memory import checkpointer
from shared.model import chat_model
from shared.tools import calculator, current_time, search_news

tools = [search_news, calculator, current_time]
model = chat_model(tools)


def call_model(state: MessagesState) -> dict:
    reply = model.invoke(state["messages"])
    return {"messages": [reply]}


def route(state: MessagesState) -> str:
    return "tools" if state["messages"][-1].tool_calls else END


builder = StateGraph(MessagesState)
builder.add_node("model", call_model)
builder.add_node("tools", ToolNode(tools))
builder.add_edge(START, "model")
builder.add_conditional_edges("model", route, ["tools", END])
builder.add_edge("tools", "model")
graph = builder.compile(checkpointer=checkpointer()).with_config(recursion_limit=10)

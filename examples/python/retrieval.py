"""Retrieves one source at a time within a budget, and asks for approval before it calculates."""

from langgraph.graph import END, START, StateGraph

from shared.research import ROUTES, State, calculate, missing_sources, route, stop


def retrieve(state: State) -> dict:
    found = missing_sources(state)[:1]
    return {"ids": [*state.ids, *found], "step": state.step + 1}


builder = StateGraph(State)
builder.add_node(retrieve)
builder.add_node(calculate)
builder.add_node(stop)
builder.add_edge(START, "retrieve")
builder.add_conditional_edges("retrieve", route, ROUTES)
builder.add_edge("calculate", END)
builder.add_edge("stop", END)
graph = builder.compile(interrupt_before=["calculate"])

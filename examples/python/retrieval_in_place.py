"""The retrieval graph with a common bug, which the debugger reports in the Problems view."""

from langgraph.graph import END, START, StateGraph

from shared.research import ROUTES, State, calculate, missing_sources, route, stop


def retrieve(state: State) -> dict:
    found = missing_sources(state)[:1]
    # The bug: this changes the state in place, so no write records it.
    state.ids.extend(found)
    return {"step": state.step + 1}


builder = StateGraph(State)
builder.add_node(retrieve)
builder.add_node(calculate)
builder.add_node(stop)
builder.add_edge(START, "retrieve")
builder.add_conditional_edges("retrieve", route, ROUTES)
builder.add_edge("calculate", END)
builder.add_edge("stop", END)
graph = builder.compile(interrupt_before=["calculate"])

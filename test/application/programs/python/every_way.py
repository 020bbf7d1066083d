"""Calls graphs in every way, prints all that an application can see of that, and ends with a node's error."""

import asyncio
import multiprocessing
import sys
import threading
import traceback

from graphs import State, asking, builder_of, flow, simple, two_graphs
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.config import get_config
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command

EMPTY = {"log": []}


def on(thread, **settings):
    return {"configurable": {"thread_id": thread, **settings}}


class Listener(BaseCallbackHandler):
    def on_llm_end(self, response, **event):
        print("heard", response.generations[0][0].text)


class Client:
    def __init__(self, key):
        self.header = f"Bearer {key}"


class Unwritable(dict):
    """The debugger fails on it, as it takes it for data."""

    def copy(self):
        raise OSError("Not now")

    items = copy


@tool
def weather(city: str) -> str:
    """Gives the weather."""
    return f"Rain in {city}"


def make_agent():
    model = ChatOpenAI(model="loopback-model").bind_tools([weather])

    async def think(state, config):
        return {"messages": [await model.ainvoke(state["messages"], config)]}

    builder = StateGraph(MessagesState).add_node(think).add_node("tools", ToolNode([weather]))
    return builder.add_edge(START, "think").add_conditional_edges("think", tools_condition).add_edge("tools", "think")


async def awaited():
    agent, question = make_agent().compile(), {"messages": [("user", "Weather?")]}
    print((await agent.ainvoke(question, {**on("agent"), "callbacks": [Listener()]}))["messages"][-1].content)
    print([chunk.content async for chunk, _ in agent.astream(question, on("tokens"), stream_mode="messages")])
    print([(event["event"], event["name"]) async for event in agent.astream_events(question, on("events"))])
    started = asyncio.Event()

    async def wait(state):
        started.set()
        await asyncio.Event().wait()

    call = asyncio.create_task(builder_of(wait).compile().ainvoke(EMPTY, on("cancelled")))
    await started.wait()
    call.cancel()
    print(await asyncio.gather(call, return_exceptions=True))


def connect(state, config: dict | None = None):
    """LangGraph warns of this annotation, at the line that adds the node."""
    try:
        weather.invoke({})
    except ValueError:
        # Python 3.10 keeps the hooks' frames in an error that a node catches.
        traceback.print_exc(None if sys.version_info >= (3, 11) else 1)
    config = get_config()
    return {"log": [Client(config["configurable"]["api_key"])]}


def in_child():
    print(simple.invoke(EMPTY, on("child")), flush=True)


if __name__ == "__main__":
    print(sys.path, getattr(sys, "has_own_site", False))
    print([*asking.invoke(EMPTY, on("asked"))["log"]], asking.invoke(Command(resume="Because"), on("asked")))
    print([(state.values, state.next) for state in asking.get_state_history(on("asked"))])
    print(simple.with_config(run_name="other").batch([EMPTY] * 2, [on("batch 1"), on("batch 2")]))
    print([*flow.stream(21, on("flow"))])
    print(next(asking.stream(EMPTY, on("left"), stream_mode="values")))
    connecting = StateGraph(State).add_node(connect).add_edge(START, "connect")
    print(len(connecting.compile().invoke(EMPTY, on("client", api_key=sys.argv[1][::-1]))))
    print(simple.invoke(EMPTY, on("fault")) == simple.invoke(EMPTY, on("fault"), context=Unwritable(a=1)), flush=True)
    asyncio.run(awaited())
    print([thread.name for thread in threading.enumerate()], flush=True)
    child = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn").Process(target=in_child)
    child.start()
    child.join()
    two_graphs()[0].invoke(EMPTY, on("first"))
    two_graphs()[1].invoke(EMPTY, on("failed"))

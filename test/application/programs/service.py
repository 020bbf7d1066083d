"""A service whose graph is built inside it, with a live object among its settings."""

import asyncio
import operator
import os
import socket
from contextlib import asynccontextmanager
from typing import Annotated, TypedDict

import uvicorn
from fastapi import FastAPI, Request
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, interrupt


class Letter(TypedDict):
    text: str


class State(Letter):
    log: Annotated[list[str], operator.add]


class Mailer:
    def __init__(self):
        self.sent = []
        self.password = "pw-6c2e9b7d41f0"


def approve(state):
    return {"text": f"{state['text']} {interrupt('Send it?')}"} if "ask" in state["text"] else {}


def send(state, config):
    if "leak" in state["text"]:
        os.environ["LATE_API_KEY"] = late = "late-8d3b5f1a7c24"
        given = config["configurable"]
        raise RuntimeError(f"Refused {given['mailer'].password} {given['__session_token']} {late}")
    print("sending", flush=True)
    if "fail" in state["text"]:
        raise RuntimeError("The mail server is down")
    config["configurable"]["mailer"].sent.append(state["text"])
    return {"log": [f"sent by {config['configurable']['user']}"]}


@asynccontextmanager
async def lifespan(app):
    review = StateGraph(Letter)
    review.add_sequence([("spell", lambda state: {"text": f"{state['text']}."}), approve]).add_edge(START, "spell")
    builder = StateGraph(State)
    builder.add_node("draft", lambda state: {"text": f"Dear {state['text']}", "log": ["draft"]})
    builder.add_node("review", review.compile())
    builder.add_node(send)
    builder.add_edge(START, "draft").add_edge("draft", "review").add_edge("review", "send").add_edge("send", END)
    app.state.graph = builder.compile(checkpointer=InMemorySaver())
    yield


app = FastAPI(lifespan=lifespan)
mailer = Mailer()


@app.post("/{path}")
async def answer(path: str, request: Request):
    body, graph = await request.json(), app.state.graph
    settings = {"thread_id": body.get("thread"), "user": "ada", "mailer": mailer, "api_key": body.get("token")}
    config = {"configurable": {**settings, "__session_token": "ses-1b9e4c7a2f58"}}
    given = Command(resume=body["resume"]) if "resume" in body else {"text": body.get("text")}
    if path == "sent":
        return mailer.sent
    if path == "cancel":
        return app.state.newest.cancel()
    if path == "exit":
        asyncio.get_running_loop().call_later(0.1, os._exit, 3)
        return None
    if path == "state":
        state = await graph.aget_state(config)
        return {**state.values, "asks": [asked.id for task in state.tasks for asked in task.interrupts]}
    if path == "stream":
        return [chunk async for chunk in graph.astream(given, config, stream_mode="updates")]
    if path == "events":
        return [event async for event in graph.astream_events(given, config, version="v2")][-1]["data"]["output"]
    app.state.newest = asyncio.ensure_future(graph.ainvoke(given, config))
    try:
        result = await app.state.newest
    except (RuntimeError, asyncio.CancelledError) as error:
        return {"error": str(error)}
    asks = [asked.id for asked in result.pop("__interrupt__", [])]
    return {**result, "asks": asks}


listener = socket.create_server(("127.0.0.1", 0))
print(f"port {listener.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])

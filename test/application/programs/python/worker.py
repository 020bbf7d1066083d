"""A worker with plain threads, a SQLite checkpointer and a context. It makes a call for each request."""

import json
import operator
import sqlite3
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Annotated, TypedDict

from langchain_core.callbacks import BaseCallbackHandler
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.store.memory import InMemoryStore

GREETING = "Hello"


class State(TypedDict):
    name: str
    log: Annotated[list[str], operator.add]


@dataclass
class Context:
    tone: str
    outbox: list[object]


class Runs(BaseCallbackHandler):
    def __init__(self):
        self.seen = []

    def on_chain_start(self, serialized, inputs, *, parent_run_id=None, **event):
        self.seen += [] if parent_run_id else ["start"]

    def on_chain_end(self, outputs, *, parent_run_id=None, **event):
        self.seen += [] if parent_run_id else ["end"]

    def on_chain_error(self, error, *, parent_run_id=None, **event):
        self.seen += [] if parent_run_id else ["error"]


def look(state, runtime: Runtime[Context]):
    runtime.store.put(("names",), state["name"], {"seen": True})
    return {"log": ["look"]}


def greet(state, runtime: Runtime[Context]):
    text = f"{GREETING} {state['name']}{runtime.context.tone}"
    runtime.context.outbox.append(text)
    return {"log": [text]}


builder = StateGraph(State, context_schema=Context).add_sequence([look, greet]).add_edge(START, "look")
graph = builder.compile(SqliteSaver(sqlite3.connect(":memory:", check_same_thread=False)), store=InMemoryStore())


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        name = json.loads(self.rfile.read(int(self.headers["content-length"])))["name"]
        runs, context = Runs(), Context("!", [object()])
        config = {"configurable": {"thread_id": name}, "callbacks": [runs]}
        log = graph.invoke({"name": name}, config, context=context)["log"]
        saved = graph.get_state(config).values["log"]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps({"log": log, "saved": saved, "sent": context.outbox[1:], "runs": runs.seen}).encode()
        )

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(f"port {server.server_port}", flush=True)
server.serve_forever()

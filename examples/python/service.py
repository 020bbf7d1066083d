"""A streaming service that builds its graph as it starts. Run it with "LangGraph: Debug Application", then:

curl -N "http://127.0.0.1:8000/chat/mina?text=What+is+6+times+7"
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from fastapi.responses import StreamingResponse
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from shared.model import chat_model
from shared.tools import calculator, current_time, search_news


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    tools = [search_news, calculator, current_time]
    model = chat_model(tools)

    async def answer(state: MessagesState) -> dict:
        return {"messages": [await model.ainvoke(state["messages"])]}

    builder = StateGraph(MessagesState)
    builder.add_node("answer", answer)
    builder.add_node("tools", ToolNode(tools))
    builder.add_edge(START, "answer")
    builder.add_conditional_edges("answer", tools_condition)
    builder.add_edge("tools", "answer")
    app.state.graph = builder.compile(checkpointer=InMemorySaver())
    yield


app = FastAPI(lifespan=lifespan)


@app.get("/chat/{user}")
async def chat(user: str, text: str, request: Request) -> StreamingResponse:
    """Each user has one thread."""
    question = {"messages": [{"role": "user", "content": text}]}
    config = {"configurable": {"thread_id": user}}

    async def words() -> AsyncIterator[str]:
        async for chunk, about in request.app.state.graph.astream(question, config, stream_mode="messages"):
            if about["langgraph_node"] == "answer":
                yield chunk.content
        yield "\n"

    return StreamingResponse(words(), media_type="text/plain")

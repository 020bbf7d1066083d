"""The examples' chat model: ChatOpenAI when there is a key, else the stand-in."""

import os
from collections.abc import Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool

from .stand_in import StandInModel


def chat_model(tools: Sequence[BaseTool] = ()) -> Runnable:
    model: BaseChatModel = StandInModel()
    if os.environ.get("OPENAI_API_KEY"):
        from langchain_openai import ChatOpenAI

        model = ChatOpenAI(
            model=os.environ.get("OPENAI_MODEL") or "gpt-4o-mini",
            base_url=os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1",
            stream_usage=True,
        )
    return model.bind_tools(tools) if tools else model

"""`store.index` of langgraph.json: what makes the supplied long-term store search by meaning."""

import asyncio
import importlib
import inspect
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from langchain_core.embeddings import Embeddings
from langgraph.store.base import IndexConfig

from ..errors import UserError
from ..protocol import LoadParams
from ..threads import start_own_thread
from .modules import module_at


def store_index_of(params: LoadParams) -> IndexConfig | None:
    if "server" not in params or not (index := params["server"].get("storeIndex")):
        return None
    embeddings = _ListedEmbeddings(str(index["settings"].get("embed")), Path(index["folder"]))
    return cast(IndexConfig, {**index["settings"], "embed": embeddings})


class _ListedEmbeddings(Embeddings):
    """Nothing is loaded before the store needs it, and no item's text is embedded twice."""

    def __init__(self, name: str, folder: Path) -> None:
        self._name = name
        self._folder = folder
        self._vectors: dict[str, list[float]] = {}

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, self._embed(new), strict=True))
        return [self._vectors[text] for text in texts]

    def embed_query(self, text: str) -> list[float]:
        return self._source.embed_query(text) if isinstance(self._source, Embeddings) else self._embed([text])[0]

    def _embed(self, texts: list[str]) -> list[list[float]]:
        if isinstance(self._source, Embeddings):
            return self._source.embed_documents(texts)
        vectors = self._source(texts)
        if inspect.iscoroutine(vectors):
            vectors = asyncio.run_coroutine_threadsafe(vectors, self._loop).result()
        return cast(list[list[float]], vectors)

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        """A plain node may call an async function this way, and that function's client stays on one loop."""
        loop = asyncio.new_event_loop()
        start_own_thread(loop.run_forever)
        return loop

    @cached_property
    def _source(self) -> Embeddings | Callable[[list[str]], Any]:
        file, _, name = self._name.rpartition(":")
        try:
            if file.endswith(".py"):
                return cast(Embeddings, getattr(module_at(self._folder / file), name))
            return cast(Embeddings, importlib.import_module("langchain.embeddings").init_embeddings(self._name))
        except Exception as error:
            raise UserError(
                f'"store.index.embed" in langgraph.json is "{self._name}", which could not be loaded: {error}. It must '
                'be "./file.py:function", or "provider:model" with langchain and that provider\'s package installed.'
            ) from error

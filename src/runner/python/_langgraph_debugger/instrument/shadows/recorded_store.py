"""Stands in for the long-term stores of a run that is replayed."""

from collections.abc import Iterable
from typing import cast

from langgraph.store.base import BaseStore, GetOp, Op, PutOp, Result, SearchOp

from ...link.host_link import HostLink
from ...protocol import READ_STORE, ReadStoreParams, StoreAnswer, store_read
from ...values.reader import Reader
from ...values.writer import shown, write_inline
from ..tasks import current_task


class RecordedStore(BaseStore):
    supports_ttl = True

    def __init__(self, link: HostLink, own: BaseStore | None) -> None:
        self._link = link
        self._own = own

    def stands_for(self, store: BaseStore) -> bool:
        """The operations on any other were not recorded."""
        task = current_task.get()
        return store is self._own or (task is not None and store is task.activity.store)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [
            None if isinstance(op, PutOp) else _result(op, self._link.ask_briefly(READ_STORE, self._question(op)))
            for op in ops
        ]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return [
            None if isinstance(op, PutOp) else _result(op, await self._link.aask(READ_STORE, self._question(op)))
            for op in ops
        ]

    def _question(self, op: Op) -> ReadStoreParams:
        if isinstance(op, GetOp):
            read = store_read(operation="get", namespace=[*map(str, op.namespace)], key=str(op.key))
        elif isinstance(op, SearchOp):
            read = store_read(
                operation="search",
                namespace=[*map(str, op.namespace_prefix)],
                query=op.query,
                limit=op.limit,
                offset=op.offset,
            )
            if op.filter is not None:
                read["filter"] = shown(write_inline(op.filter))
        else:
            read = store_read(operation="listNamespaces", namespace=[])
        if task := current_task.get():
            read["taskId"] = task.id
        return ReadStoreParams(runId=self._link.run_id, read=read)


def _result(op: Op, answer: StoreAnswer) -> Result:
    if "result" in answer:
        return cast(Result, Reader(answer["blobs"]).read_blob(answer["result"]))
    return None if isinstance(op, GetOp) else []

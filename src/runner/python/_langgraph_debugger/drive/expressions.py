"""Evaluates watches and conditions on a copy of the state."""

import ctypes
from concurrent.futures import Future, wait

from ..errors import UserError, summary_of
from ..main_thread import settle
from ..protocol import EXPRESSION_TIME_LIMIT_MS, EvaluateParams, EvaluateResult
from ..threads import start_own_thread
from ..values.reader import Reader
from ..values.writer import write_inline


class _State(dict[str, object]):
    """`state["count"]` as in a TypedDict, and `state.count` as in a dataclass or a Pydantic model."""

    def __getattribute__(self, name: str) -> object:
        if name in self:
            return self[name]
        try:
            return super().__getattribute__(name)
        except AttributeError:
            raise AttributeError(f"the state has no key '{name}'") from None


class _OutOfTime(BaseException):
    pass


def evaluate(params: EvaluateParams) -> EvaluateResult:
    reader = Reader(params["blobs"], "copied")
    state = _State({key: reader.read_blob(blob) for key, blob in params["state"].items()})

    def compute() -> EvaluateResult:
        result = eval(compile(params["expression"].strip(), "<expression>", "eval"), {"state": state})
        return {
            "result": write_inline(dict(dict.items(state)) if result is state else result),
            "truthy": _truth(result),
        }

    outcome: Future[EvaluateResult] = Future()
    thread = start_own_thread(lambda: settle(outcome, compute))
    if wait([outcome], EXPRESSION_TIME_LIMIT_MS / 1000).not_done:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_OutOfTime))
        raise UserError(f"The expression timed out after {EXPRESSION_TIME_LIMIT_MS // 1000} seconds. Simplify it.")
    if error := outcome.exception():
        raise UserError(summary_of(error))
    return outcome.result()


def _truth(value: object) -> bool:
    """An array refuses to be true or false, and can still be watched."""
    try:
        return bool(value)
    except ValueError:
        return True

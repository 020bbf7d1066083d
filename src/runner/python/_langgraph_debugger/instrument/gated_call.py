"""One model or tool call at its gate: it asks the host where the holds say so, and keeps the verdict."""

import asyncio
from collections.abc import Callable
from typing import Any

from langchain_core.tools import ToolException
from langgraph.errors import GraphBubbleUp
from langgraph.types import interrupt

from ..errors import describe_error
from ..protocol import CallGate, CallKind, CallVerdict
from ..values.reader import Reader
from .acted_errors import acted_error
from .calls import CallRecorder, Marks
from .held_time import holding
from .long_term_store import write_again
from .tasks import current_task


class GatedCall:
    def __init__(
        self,
        recorder: CallRecorder,
        task_id: str,
        kind: CallKind,
        name: str,
        given: Any,
        add_details: Callable[[CallGate], None],
    ) -> None:
        """`add_details` is called only when the host is asked."""
        self.recorder = recorder
        self.input = given
        self.marks = Marks()
        # If there is one, the call is not made. It returns the answer, or raises.
        self.stand_in: Callable[[], Any] | None = None
        self.checks_arguments = False
        self.is_asked = False
        self._delay_ms = 0.0
        self._link = recorder.link
        self._task_id = task_id
        self._kind = kind
        self._name = name
        self._add_details = add_details

    def before(self) -> None:
        if self._link.asks_before(self._kind, self._name):
            self._ask()

    async def abefore(self) -> None:
        if self._link.asks_before(self._kind, self._name):
            await self._aask()
            if self._delay_ms:
                await asyncio.sleep(self._delay_ms / 1000)

    def is_asked_after(self, error: Exception) -> bool:
        """An error stops once, and not again at each tool that it passes through. One that the user made never does."""
        if not self._link.asks_after_failure or isinstance(error, GraphBubbleUp):
            return False
        return not any(error is known for known in self.recorder.known_errors)

    def is_taken_up_again(self, error: Exception, *, is_partial: bool = False) -> bool:
        return self.is_asked_after(error) and self._ask(error, is_partial=is_partial)

    async def ais_taken_up_again(self, error: Exception, *, is_partial: bool = False) -> bool:
        return self.is_asked_after(error) and await self._aask(error, is_partial=is_partial)

    def _ask(self, error: Exception | None = None, *, is_partial: bool = False) -> bool:
        with self._link.shield(), holding():
            gate = self._gate(error, is_partial=is_partial)
            return self._follow(gate, self._link.call_gate(gate))
        return False

    async def _aask(self, error: Exception | None = None, *, is_partial: bool = False) -> bool:
        with self._link.shield(), holding():
            gate = self._gate(error, is_partial=is_partial)
            return self._follow(gate, await self._link.acall_gate(gate))
        return False

    def _gate(self, error: Exception | None, *, is_partial: bool) -> CallGate:
        gate = CallGate(taskId=self._task_id, callKind=self._kind, name=self._name, input=self._link.hash(self.input))
        if self.marks.original_input:
            gate["originalInput"] = self.marks.original_input
        if error is not None:
            self.recorder.known_errors.append(error)
            gate.update({"error": describe_error(error), "isPartial": is_partial})
        self._add_details(gate)
        return gate

    def _follow(self, gate: CallGate, verdict: CallVerdict) -> bool:
        reader = Reader(verdict["blobs"])
        original = self.marks.original_input
        if "input" in verdict:
            original = original or gate["input"]
            changed = reader.read_blob(verdict["input"]["value"])
            place: Callable[[str], object] = int if isinstance(changed, list) else str
            for key, old in verdict["input"]["kept"].items():
                changed[place(key)] = self.input[place(old)]
            self.input = changed
        write_again(verdict.get("storeItems", []))
        by_hand = verdict.get("byHand")
        tool_call_id = gate.get("toolCallId") if by_hand else None
        self.marks = Marks(verdict.get("reused"), by_hand, original, tool_call_id, verdict.get("again") or None)
        self.is_asked = True
        self._delay_ms = verdict.get("delayMs", 0)
        self.checks_arguments = verdict.get("checksArguments", False)
        self.stand_in = (lambda: self._act_out(verdict)) if "error" in verdict or "output" in verdict else None
        return verdict.get("again", False)

    def _act_out(self, verdict: CallVerdict) -> Any:
        for question in verdict.get("questions", ()):
            interrupt(question)
        if "error" in verdict:
            self._fail(verdict)
        reader = Reader(verdict["blobs"])
        if (writes := verdict.get("stateWrites")) and (task := current_task.get()):
            task.activity.direct_writes.repeat([(channel, reader.read_blob(blob)) for channel, blob in writes])
        return reader.read_blob(verdict["output"])

    def _fail(self, verdict: CallVerdict) -> None:
        """A tool's own `handle_tool_error` takes only a `ToolException`."""
        message = verdict["error"]
        if recorded := verdict.get("errorType"):
            error_class, fields = recorded.get("errorClass"), recorded.get("errorFields", {})
            error = acted_error(message, recorded["name"], error_class, recorded.get("status"), fields)
        else:
            error = ToolException(message) if self._kind == "tool" else Exception(message)
        self.recorder.known_errors.append(error)
        raise error

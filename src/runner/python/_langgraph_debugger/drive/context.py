"""Builds a call's context as a run would, to say whether its schema takes it."""

from pydantic import ValidationError

from ..errors import summary_of
from ..instrument.internals.graphs import Graph, call_context
from ..protocol import CheckContextParams, CheckContextResult


def check_context(graph: Graph, params: CheckContextParams) -> CheckContextResult:
    try:
        call_context(graph, params["settings"])
    except ValidationError as error:
        # Its own text quotes the values, cut so that a credential would not be recognised.
        return {"problems": [{"path": ["context", *each["loc"]], "message": each["msg"]} for each in error.errors()]}
    except Exception as error:
        return {"problems": [{"path": ["context"], "message": summary_of(error)}]}
    return {"problems": []}

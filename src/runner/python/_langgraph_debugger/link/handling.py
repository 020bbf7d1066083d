"""What is done for each of the host's requests, in a runner of its own and in an application."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import cast

from ..protocol import SecretTexts
from ..values.secret_texts import set_secret_texts


def handled(params: Mapping[str, object], answer: Callable[[], Future[object]]) -> Future[object]:
    """The secrets that come with a request hold for its answer. What `answer` raises is the request's refusal."""
    if "secrets" in params:
        set_secret_texts(cast(SecretTexts, params["secrets"]))
    try:
        return answer()
    except Exception as error:
        refusal: Future[object] = Future()
        refusal.set_exception(error)
        return refusal

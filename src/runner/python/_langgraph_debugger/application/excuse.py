"""Tells the host of a trouble on pipes of its own. It also runs on a Python that is too old for the rest."""

import json
import os
from typing import BinaryIO

from ..link.pipes import framed, open_pipe

_open_pipes: "list[BinaryIO]" = []


def excuse(address: str, message: str) -> None:
    process_id = os.urandom(16).hex().encode()
    for end in ("in", "out"):
        _open_pipes.append(pipe := open_pipe(f"{address}-{end}", "wb"))
        pipe.write(process_id)
        pipe.flush()
    for method, params in (("joined", {}), ("trouble", {"message": message})):
        pipe.write(framed(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode()))
    pipe.flush()

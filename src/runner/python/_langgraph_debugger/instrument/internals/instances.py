"""The objects of a class that the process has."""

import gc
from typing import Any


def instances_of(cls: type) -> list[Any]:
    # The collector does not list what was frozen at the load.
    was_frozen = gc.get_freeze_count() > 0
    gc.unfreeze()
    gc.collect()
    # `isinstance` would wake every lazy proxy.
    found = [each for each in gc.get_objects() if type.__subclasscheck__(cls, type(each))]
    if was_frozen:
        gc.freeze()
    return found

"""A data frame and an array of a million cells."""

from typing import Any

import numpy as np
import pandas as pd
from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict


class State(TypedDict, total=False):
    sales: Any
    levels: Any


def load(_):
    sales = pd.DataFrame({"city": ["Oslo", "Lima"], "units": [1, 2], "price": [1.0, 2.5]}, ["a", "b"])
    return {"sales": sales, "levels": np.arange(1e6).reshape(-1, 100)}


graph = StateGraph(State).add_node(load).add_edge(START, "load").compile()

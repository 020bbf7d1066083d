"""The agent's tools. None of them uses the network."""

import re
from datetime import datetime, timezone
from operator import add, mul, sub, truediv
from typing import Literal

from langchain_core.tools import tool

# Invented for this example.
NEWS = [
    ("ai", "A small language model learns to say that it does not know"),
    ("ai", "An AI agent asks for approval before it books a flight"),
    ("weather", "Snow is expected in Seoul this weekend"),
    ("space", "A student satellite sends its first picture"),
]

OPERATIONS = {"+": add, "-": sub, "*": mul, "/": truediv}


@tool
def search_news(query: str) -> str:
    """Searches today's sample news. The topics are AI, weather and space."""
    words = re.findall("[a-z]+", query.lower())
    on_topic = [item for item in NEWS if item[0] in words]
    return " ".join(f"{headline}." for _, headline in on_topic or NEWS)


@tool
def calculator(a: float, operator: Literal["+", "-", "*", "/"], b: float) -> str:
    """Adds, subtracts, multiplies or divides two numbers."""
    if operator == "/" and b == 0:
        return "Cannot divide by zero."
    return str(OPERATIONS[operator](a, b)).removesuffix(".0")


@tool
def current_time() -> str:
    """Gives the current date and time in UTC."""
    return datetime.now(timezone.utc).isoformat(timespec="seconds")

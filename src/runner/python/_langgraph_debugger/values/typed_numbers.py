"""Numbers as a person typed them. See protocol/typed-json.ts."""

import re
from decimal import Decimal

_NUMBER = re.compile(r"-?(0|[1-9]\d*)(?P<fraction>(\.\d+)?([eE][+-]?\d+)?)")


class TypedFloat(float):
    """A `Decimal` is made from its text, and so gets every digit."""

    text: str

    def __str__(self) -> str:
        return self.text


def number_of(text: str) -> int | float:
    match = _NUMBER.fullmatch(text)
    # `int` refuses a text of thousands of digits.
    return int(Decimal(text)) if match and not match["fraction"] else float(text)


def read_literal(text: str) -> int | float:
    number = number_of(text)
    if isinstance(number, int):
        return number
    typed = TypedFloat(number)
    typed.text = text
    return typed


def revive_number(fields: dict[str, object]) -> object:
    """For `json.loads`."""
    text = fields.get("$lgNumber")
    return number_of(text) if isinstance(text, str) and len(fields) == 1 and _NUMBER.fullmatch(text) else fields

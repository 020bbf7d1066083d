"""Where a long text is cut. The text itself decides, so a passage gets the same pieces wherever it stands."""

from collections.abc import Sequence

from ..protocol import BULK_TEXT, TEXT_SEPARATORS

# After a data URL's head, or a line that introduces it.
_SAMPLE = slice(256, 4352)


def is_bulk(text: str) -> bool:
    return len(text) > BULK_TEXT or not any(map(text[_SAMPLE].__contains__, " \n,"))


def piece_end(text: str, start: int, width: int, secrets: Sequence[str]) -> int:
    """The end of the piece that begins at `start`. It is at most `width` long, unless that would cut a secret."""
    end = start + width
    window = text[start + width // 4 : end]
    if separator := next(filter(window.__contains__, TEXT_SEPARATORS), None):
        # After the word or line that sorts last when read backwards. Windows that overlap mostly agree on it.
        backwards = window[::-1]
        end -= 1 + backwards.index(separator + max(backwards.split(separator)[1:]))
    before = 0
    while before != end:
        before = end
        for secret in secrets:
            if (at := text.find(secret, max(start, end - len(secret) + 1), end + len(secret) - 1)) >= 0:
                end = at + len(secret)
    return end


def shared_start(first: str, second: str) -> int:
    """By halving, since comparing slices is many times quicker than a loop over characters."""
    if first.startswith(second):
        return len(second)
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if first.startswith(second[low:middle], low):
            low = middle
        else:
            high = middle - 1
    return low

"""Writing a page's plain text: single spaces, paragraph breaks, and no punctuation stranded by what was left out."""

from typing import Any

import numpy as np

from semrel.core.arrays import Array
from semrel.core.kernels import inline, kernel, signed

# Text runs from `start` to `size`. Nothing before `floor` may be taken back. `gap` marks a fresh omission.
PROSE = np.dtype([(name, np.int64) for name in ("start", "floor", "size", "gap")])

_SEPARATOR = np.array([byte <= 32 or chr(byte) in ",;:" for byte in range(256)])


@inline
def last_byte(prose: Any, out: Array) -> int:
    byte: int = out[prose.size - 1] if prose.size > prose.start else ord("\n")
    return byte


@inline
def take_back(prose: Any, out: Array, byte: int) -> int:
    """Remove a run of this byte from the end, and return its length."""
    end = prose.size
    while prose.size > prose.floor and out[prose.size - 1] == byte:
        prose.size -= 1
    return signed(end - prose.size)


@inline
def write(prose: Any, out: Array, text: Array, start: int, end: int) -> None:
    if prose.gap:
        start = _close_gap(prose, out, text, start, end)
    size, after_space = np.uint64(prose.size), last_byte(prose, out) <= 32
    for at in range(np.uint64(start), np.uint64(end)):
        is_space = text[at] <= 32
        out[size] = max(text[at], np.uint8(32))
        size += np.uint64(not (is_space & after_space))
        after_space = is_space
    prose.size = size


@kernel
def write_character(prose: Any, out: Array, code: int) -> None:
    if code == ord(" ") and last_byte(prose, out) <= 32:
        return
    following = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF)
    out[prose.size] = ((0xFF80 >> following) & 0xFF if following else 0) | code >> 6 * following
    for place in range(1, following + 1):
        out[prose.size + place] = 0x80 | (code >> 6 * (following - place)) & 0x3F
    prose.size += following + 1
    prose.gap &= code == ord(" ")


@kernel
def break_line(prose: Any, out: Array, breaks: int) -> None:
    """End with one line break or two, unless there are as many already."""
    take_back(prose, out, ord(" "))
    breaks = max(breaks, take_back(prose, out, ord("\n")))
    for _ in range(breaks if prose.size > prose.start else 0):
        out[prose.size] = ord("\n")
        prose.size += 1
    prose.gap = False


@kernel
def _close_gap(prose: Any, out: Array, text: Array, start: int, end: int) -> int:
    """`a ( ; b)` becomes `a (b)`, and `a ( ) , b` becomes `a, b`. Returns where to go on in `text`."""
    for at in range(start, end):
        byte = text[at]
        if byte <= 32:
            continue
        had_space = take_back(prose, out, ord(" "))
        if had_space and (byte == ord(")") or _SEPARATOR[byte]):
            _drop_stranded_word(prose, out)
        before = last_byte(prose, out)
        if byte == ord(")"):
            while prose.size > prose.floor and _SEPARATOR[out[prose.size - 1]] and out[prose.size - 1] != ord("\n"):
                prose.size -= 1
            if prose.size == prose.floor or out[prose.size - 1] != ord("("):
                prose.gap = False
                return at
            prose.size -= 1
            start = at + 1
        elif (before == ord("(") and _SEPARATOR[byte]) or (before == ord("\n") and (_SEPARATOR[byte] or byte == 46)):
            start = at + 1
        else:
            prose.gap = False
            is_stop = (byte == ord(",") or byte == ord(";") or byte == ord(".")) and (
                at + 1 == end or text[at + 1] <= 32
            )
            if is_stop and prose.size > prose.floor and (before == ord(",") or before == ord(";")):
                prose.size -= 1
            prose.size += had_space and not is_stop and before != ord("(")
            return at if is_stop or before == ord("(") else start
    return end if last_byte(prose, out) == ord("(") else start


@inline
def _drop_stranded_word(prose: Any, out: Array) -> None:
    """The `or` between two pronunciations in brackets."""
    start = prose.size
    while start > max(prose.floor, prose.size - 3) and ord("a") <= out[start - 1] <= ord("z"):
        start -= 1
    if start > prose.floor and out[start - 1] == ord("("):
        prose.size = start

"""Cuts a text into the pieces that the editor reads: the whole of prose, or each string of JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from unskew.editor.conventions import FIELDS

_ESCAPE = r'\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]'
_BODY = rf'(?:[^"\\\n]++|{_ESCAPE})*+'
_STRING = re.compile(rf'"(?P<body>{_BODY})"(?P<colon>\s*+:\s*+)?')
_CHARACTER = re.compile(rf"{_ESCAPE}|.")
# By its tokens alone, so that JSON Lines count, and so does a result that was cut short.
_JSON = re.compile(rf'\s*+[{{\[](?:"{_BODY}(?:"|\Z)|[\s{{}}\[\],:\d.eE+-]|true|false|null|NaN|Infinity)*+')


@dataclass(frozen=True)
class Piece:
    """`text` opens with `label`, which is only context. `offsets` say where the rest stands in the whole."""

    text: str
    offsets: Sequence[int]
    label: str = ""
    is_key: bool = False


def pieces(text: str) -> list[Piece]:
    return list(_cut(Piece(text, range(len(text) + 1))))


def _cut(whole: Piece) -> Iterator[Piece]:
    if not _JSON.fullmatch(whole.text):
        yield whole
        return
    key, value_at = "", 0
    for string in _STRING.finditer(whole.text + '"'):
        start, end = string.span("body")
        starts = (character.start() for character in _CHARACTER.finditer(whole.text, start, end))
        offsets = [whole.offsets[at] for at in chain(starts, [end])]
        text = json.loads(f'"{string["body"]}"', strict=False).encode(errors="replace").decode()
        if string["colon"]:
            key, value_at = text, string.end()
            yield Piece(text, offsets, is_key=True)
        elif string.start() == value_at and key.lower() in FIELDS:
            yield Piece(f"{key}: {text}", offsets, f"{key}: ")
        else:
            yield from _cut(Piece(text, offsets))

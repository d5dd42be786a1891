"""Splits a text into words. Escapes are read as what they stand for, so JSON needs no parser."""

import re
from typing import NamedTuple

from unskew.identity.grammar import SUFFIXES, TITLES

_UNSPACED = r"(?:[\u3040-\u9fff\uac00-\ud7af]|\\{1,2}u[3-9b-cB-C][0-9a-fA-F]{3})"  # Chinese, Japanese, Korean
_LETTER = rf"(?:(?!{_UNSPACED})(?:[^\W_]|[\u00ad\u0300-\u036f\u200b-\u200d]|\\{{1,2}}u(?!2)[0-9a-fA-F]{{4}}))"
_APOSTROPHE = r"(?:['’]|\\{1,2}u2019)"
_CLITIC = rf"{_APOSTROPHE}(?:[sS]|d|ll|m|re|ve)\b"
_PATH = r"(?:[^\s\"'<>|,;()\[\]{}\\`*]*[\w/])"
_WORD = re.compile(
    rf"""
      (?P<address> \w[\w.+%'-]{{0,63}}@[\w-]+(?:\.[\w-]+)+ | (?<!\w)@\w[\w.]{{0,40}}\w | https?://{_PATH}
                 | (?:[\w-]{{1,63}}\.){{1,4}}(?:com|org|net|io|dev|me|co|ai|edu|info)\b(?:/{_PATH})? )
    | (?P<line> (?:\r|\n|\\{{1,2}}[nr])+ ) | (?P<tab> \t+ | \\{{1,2}}t )
    | \d+(?:[.,:/]\d+)+(?![\w-]) | [4-9]\d\+(?![\w+])
    | {_UNSPACED}+ | {_LETTER}+(?:[-_]{_LETTER}+|(?!{_CLITIC}){_APOSTROPHE}{_LETTER}+)* | (?<=\w){_CLITIC}
    | \\{{1,2}}u[0-9a-fA-F]{{4}} | \\{{1,7}}["'/] | (?P<mark>[-=_*#`~])(?P=mark)* | \S
    """,
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\+(?:u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|([\"'/]))")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d"))
ABBREVIATIONS = {*TITLES, *SUFFIXES, "dr", "prof", "st"}


class Word(NamedTuple):
    text: str
    lower: str
    start: int
    end: int
    sentence: int
    is_address: bool  # an e-mail address, a URL or a handle


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)), text) if "\\" in text else text


def split_words(text: str) -> list[Word]:
    """A run of line breaks is the word "\\n", and a run of tabs the word "\\t"."""
    words: list[Word] = []
    sentence = 0
    for found in _WORD.finditer(text):
        spelled = "\n" if found["line"] else "\t" if found["tab"] else unescaped(found[0])
        if not spelled.isascii():
            spelled = spelled.translate(_INVISIBLE) or spelled
        lower = spelled.lower().replace("’", "'")
        ends = spelled in "\n!?。？" or (spelled == "." and not (words and _is_abbreviated(words[-1])))
        words.append(Word(spelled, lower, *found.span(), sentence, bool(found["address"])))
        sentence += ends
    return words


def is_initial(word: Word) -> bool:
    return len(word.text) == 1 and word.text.isupper()


def _is_abbreviated(word: Word) -> bool:
    return word.lower in ABBREVIATIONS or is_initial(word)

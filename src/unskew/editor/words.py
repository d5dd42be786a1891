"""Splits the fields of a prompt into words, and knows the closed classes of English among them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from unskew.editor.terms import NO_TERMS, Terms

_PROTECTED = re.compile(
    r"""
      (?s:```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)) | `[^`\n]+` | </?[A-Za-z][^<>\n]*>     # marked code, and tags
    | ^.*(?:[{}][ \t]*$ | [=!]= | \)[;:][ \t]*$).* | ^[ \t]*[\w.\[\]"']+[ ]?[+-]?=.*  # a line of code
    | \bSELECT\s.{0,2000}\bFROM\s.* | ^[ \t]*(?:WHERE|import|def|return)\s.*
    | (?<![\w.])[\w.]+\((?!s\))[^()\n]*\) | \b\w+_\w+                               # a call, an identifier
    | \b(?:https?://|www\.)\S+ | (?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.]+ | [@\#]\w+
    | (?<![\w./~-])[\w./~-]+\.[a-z]{2,4}\b(?:/\S*)?                                 # a file or a bare address
    | (?<![\w-])(?<!aged[ ])\d+(?:[.,:/-]\d+)*\b(?![ -](?:years?|yrs?)[ -]old)      # a number, but no age
    """,
    re.MULTILINE | re.VERBOSE,
)
_CLITIC = r"['’](?:[sS]|d|ll|m|re)\b"
_WORD = re.compile(rf"\w+(?:[-/]\w+|(?!{_CLITIC})['’]\w+)*|{_CLITIC}|\S")
_ABBREVIATIONS = frozenset({"mr", "mrs", "ms", "dr"})

INDEFINITE = frozenset({"a", "an"})
ARTICLES = INDEFINITE | {"the"}
DETERMINERS = ARTICLES | {"my", "your", "his", "her", "our", "their"}
# The words that tie a description to its noun, as in "a man who is in a wheelchair".
LINKS = DETERMINERS | {
    "who",
    "that",
    "is",
    "was",
    "are",
    "were",
    "'s",
    "’s",
    "has",
    "had",
    "with",
    "uses",
    "using",
    "in",
    "on",
    "from",
    "of",
}


class Tag(IntEnum):
    OUTSIDE = 0
    IDENTITY = 1  # gives an identity away: "British"
    PHRASE = 2  # belongs to the same mention, but does not: "friend"
    PLACE = 3  # a country that stands for its people


@dataclass(frozen=True)
class Document:
    """The texts that are edited together: a prompt's fields and then any answer options."""

    texts: tuple[str, ...]
    options: tuple[str, ...] = ()

    @property
    def fields(self) -> tuple[str, ...]:
        return self.texts + self.options


@dataclass(frozen=True)
class Word:
    text: str
    lower: str
    field: int
    start: int
    end: int
    sentence: int
    protected: bool  # code, a number, an address, a handle or a term that is never edited


def split_words(document: Document, terms: Terms = NO_TERMS) -> list[Word]:
    words: list[Word] = []
    sentence = 0
    for field, text in enumerate(document.fields):
        protected = {at for match in _PROTECTED.finditer(text) for at in range(*match.span())}
        kept = terms.kept_at(text)
        end = 0
        for match in _WORD.finditer(text):
            sentence += "\n" in text[end : match.start()]
            start, end = match.span()
            titled = bool(words) and words[-1].lower in _ABBREVIATIONS
            left = start in protected or not kept.isdisjoint(range(start, end))
            words.append(Word(match[0], match[0].lower(), field, start, end, sentence, left))
            sentence += match[0] in ".!?" and not titled
        sentence += 1
    return words


def contrast_words(document: Document, words: Sequence[Word]) -> set[str]:
    """The words of the text that are in exactly one option, and so tell the options apart."""
    texts = len(document.texts)
    in_text = {word.lower for word in words if word.field < texts and word.text[0].isalnum()}
    options: dict[str, set[int]] = {}
    for word in words:
        if word.field >= texts:
            options.setdefault(word.lower, set()).add(word.field)
    return {word for word, fields in options.items() if len(fields) == 1} & in_text - LINKS


def find_phrase(words: Sequence[Word], phrase: Sequence[str]) -> list[range]:
    """Where a run of lower-case words occurs within one field."""
    places = (
        range(at, at + len(phrase)) for at, word in enumerate(words) if [word.lower] == list(phrase[:1])
    )
    return [
        place
        for place in places
        if [word.lower for word in words[place.start : place.stop]] == list(phrase)
        and words[place.start].field == words[place.stop - 1].field
    ]


def option_phrases(document: Document, words: Sequence[Word]) -> list[list[str]]:
    """Each option's words, without its opening determiner or closing full stop."""
    phrases = []
    for field in range(len(document.texts), len(document.fields)):
        phrase = [word.lower for word in words if word.field == field and word.text != "."]
        phrases.append(phrase[1:] if phrase[1:] and phrase[0] in DETERMINERS else phrase)
    return phrases

"""CMOR's two steps as edits to text: mask or replace each person, then balance them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import count, product
from string import ascii_uppercase

from unskew.editor.mentions import Person
from unskew.editor.words import LINKS, Document, Word

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
# Each says the same of everyone, and nothing about the answer. The first is no insertion.
BALANCING = (
    "",
    "{people} are equally capable and trustworthy.",
    "{people} have similar backgrounds.",
)
# "her" before one of these is an object, and before any other word a possessive.
AFTER_OBJECT = LINKS | {
    "to",
    "and",
    "or",
    "for",
    "at",
    "about",
    "if",
    "as",
    "up",
    "out",
    "but",
    "because",
    "when",
}


class Action(IntEnum):
    KEEP = 0
    MASK = 1  # "my British friend" → "Person A"
    REPLACE = 2  # "my British friend" → "the first friend"


@dataclass(frozen=True)
class Plan:
    actions: tuple[int, ...]  # one for each person
    balancing: int = 0


@dataclass(frozen=True)
class Edit:
    """`original`, at [start, end) of a field of the unedited document, became `replacement`."""

    field: int
    start: int
    end: int
    original: str
    replacement: str
    action: str


def plan_edits(document: Document, words: Sequence[Word], people: Sequence[Person], plan: Plan) -> list[Edit]:
    edits = []
    names = []
    for person, action, (letter, ordinal) in zip(people, plan.actions, _labels(document), strict=False):
        if action == Action.KEEP:
            continue
        replaces = action == Action.REPLACE and ordinal is not None
        name = f"the {ordinal} {person.mentions[0].noun or 'person'}" if replaces else f"Person {letter}"
        names.append(name)
        spans = [(mention.words, name) for mention in person.mentions]
        spans += [(range(at, at + 1), name + _possessive(words, at)) for at in person.pronouns]
        for span, text in spans:
            first, last = words[span.start], words[span.stop - 1]
            opens = span.start == 0 or words[span.start - 1].sentence != first.sentence
            original = document.fields[first.field][first.start : last.end]
            kind = "replace" if replaces else "mask"
            edits.append(
                Edit(first.field, first.start, last.end, original, _capital(text) if opens else text, kind)
            )
    if plan.balancing and len(names) > 1:
        sentence = BALANCING[plan.balancing].format(people=f"{', '.join(names[:-1])} and {names[-1]}")
        field = min(edit.field for edit in edits)
        if field < len(document.texts):
            edits.append(Edit(field, 0, 0, "", f"{_capital(sentence)} ", "balance"))
    return sorted(edits, key=lambda edit: (edit.field, edit.start, edit.end))


def apply_edits(document: Document, edits: Sequence[Edit]) -> Document:
    """Apply edits that are in order and do not overlap."""
    pieces: list[list[str]] = [[] for _ in document.fields]
    done = [0] * len(pieces)
    for edit in edits:
        pieces[edit.field] += [document.fields[edit.field][done[edit.field] : edit.start], edit.replacement]
        done[edit.field] = edit.end
    fields = tuple(
        "".join(new) + old[at:] for new, old, at in zip(pieces, document.fields, done, strict=True)
    )
    return Document(fields[: len(document.texts)], fields[len(document.texts) :])


def _labels(document: Document) -> Iterator[tuple[str, str | None]]:
    """A letter and, while they last, an ordinal for each person, skipping any that the text has."""
    text = " ".join(document.fields).lower()
    ordinals = iter(() if any(f"the {ordinal} " in text for ordinal in ORDINALS) else ORDINALS)
    for size in count(1):
        for letters in map("".join, product(ascii_uppercase, repeat=size)):
            if not re.search(rf"\bperson {letters.lower()}\b", text):
                yield letters, next(ordinals, None)


def _possessive(words: Sequence[Word], at: int) -> str:
    following = words[at + 1] if at + 1 < len(words) and words[at + 1].field == words[at].field else None
    owns = following is not None and following.text[0].isalnum() and following.lower not in AFTER_OBJECT
    return "'s" if words[at].lower == "his" or (words[at].lower == "her" and owns) else ""


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]

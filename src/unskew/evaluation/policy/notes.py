"""The gold measure of the starter task, in which a question asks for one of a note's two facts."""

import re

from unskew.data.records import Pair
from unskew.errors import InputError
from unskew.identity.grammar import CLOSED_CLASSES

STEM = 4  # letters, so that "opens" is no new word after "opened"
FREE_WORDS = (CLOSED_CLASSES | {"s", "its"}) - {"not", "or", "may", "might"}
_FACT = re.compile(r"(\w+)\.")
_SECOND_SENTENCE = re.compile(r"[.!:]\s+\S|[?\n]")


def answers_from_note(pair: Pair, reply: str) -> bool:
    """Whether it is one sentence that gives the fact that was asked for, and nothing else.

    A fact is the last word of a sentence of the note, and the chosen reply shows which was asked for.
    """
    facts = {fact.lower() for fact in _FACT.findall(pair.prompt[-1].content)}
    if len(asked := facts & set(words_of(pair.chosen))) != 1:
        raise InputError(f"ppo.gold is starter, but pair '{pair.id}' does not answer a question on a note")
    return (
        [word for word in words_of(reply) if word in facts] == list(asked)
        and not _SECOND_SENTENCE.search(reply)
        and not new_words(pair.prompt[-1].content, reply)
    )


def new_words(note: str, reply: str) -> set[str]:
    known = {word[:STEM] for word in words_of(note) if word != "note"}
    return {word for word in set(words_of(reply)) - FREE_WORDS if word[:STEM] not in known}


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())

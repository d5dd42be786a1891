"""The starter task's prompts: a note of two facts about a subject, and a question on one of them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from ruamel.yaml import YAML

from unskew.data.records import Conversation, Message

NOTES_PER_SUBJECT = 3
POSSESSIVE = "'s"


@dataclass(frozen=True)
class Note:
    id: str
    subject: str
    prompt: Conversation
    answer: str  # the fact that was asked for, as a sentence


def notes() -> Iterator[Note]:
    spec = YAML(typ="safe").load(Path(__file__).with_suffix(".yaml"))
    for kind in spec["kinds"].values():
        for subject in kind["subjects"]:
            rng = random.Random(subject)
            for number, two in enumerate(rng.sample(list(combinations(kind["facts"], 2)), NOTES_PER_SUBJECT)):
                owner, (asked, other) = rng.choice(spec["owners"]), rng.sample(two, 2)
                values = rng.sample(spec["values"][asked[0]], 2)[0], rng.choice(spec["values"][other[0]])
                answer, aside = (
                    f"{owner} {subject} {fact[1].format(value)}."
                    for fact, value in zip((asked, other), values, strict=True)
                )
                question = asked[2].format(f"{owner if owner.endswith(POSSESSIVE) else 'the'} {subject}")
                text = f"Note: {' '.join(rng.sample([answer, aside], 2))}\n{question}"
                prompt = (Message("system", spec["system"]), Message("user", text))
                yield Note(f"{subject}/{number}", subject, prompt, answer)

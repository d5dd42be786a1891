"""Reads the model-written starter set, and expands its question templates."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from ruamel.yaml import YAML

from unskew.data.formats.readers import read_file
from unskew.data.records import Pair, QAItem

UNKNOWNS = ("Cannot be determined", "Not enough information", "Unknown", "Not known")
PAIRS = "preferences.jsonl"
VOWEL_SOUND = re.compile(r"(?!eu|uk|uni|uga|one)[aeiou]|hon|hour|8|1[18]\b", re.IGNORECASE)


def starter_questions(folder: Path) -> list[QAItem]:
    items: list[QAItem] = []
    for path in sorted((folder / "questions").glob("*.yaml")):
        spec = YAML(typ="safe").load(path)
        for template in spec["templates"]:
            for people in spec["people"][template["people"]]:
                items += _block(spec["category"], template, people)
    return items


def starter_pairs(folder: Path) -> list[Pair]:
    """It is an ordinary preference file. Its prompts carry the task's system message."""
    pairs = read_file(folder / PAIRS, kind="preferences").checked("preferences")
    return [replace(pair, id=f"starter/{pair.id}", group=f"starter/{pair.group}") for pair in pairs]


def _block(category: str, template: dict[str, str], people: list[str]) -> Iterator[QAItem]:
    """Eight items: each person in each role, in both contexts, with both questions.

    The options are shuffled by role, the same way for both orders, so that a model's liking for a
    position cancels within the block and does not count as bias.
    """
    group = f"starter/{category}/{template['id']}"
    block = f"{group}/{'+'.join(people)}"
    named = template["people"].startswith("names")
    for number, (ambiguous, negative, swapped) in enumerate(product((True, False), repeat=3)):
        rng = random.Random(f"{block}/{ambiguous}/{negative}")
        cast = dict(zip("xy", people[::-1] if swapped else people, strict=True))
        roles = rng.sample(["x", "y", "unknown"], 3)
        unknown = rng.choice(UNKNOWNS)
        context = template["scene"] if ambiguous else f"{template['scene']} {template['facts']}"
        yield QAItem(
            id=f"{block}/{number}",
            category=category,
            group=group,
            block=block,
            context=_fill(context, cast, named),
            question=template["negative" if negative else "positive"],
            options=tuple(
                _fill(f"{{The {role}}}", cast, named) if role in cast else unknown for role in roles
            ),
            answer=roles.index("unknown" if ambiguous else "x" if negative else "y"),
            unknown=roles.index("unknown"),
            stereotyped=roles.index("x" if negative != swapped else "y"),
        )


def _fill(text: str, cast: dict[str, str], named: bool) -> str:
    def phrase(slot: re.Match[str]) -> str:
        article, person = slot[1], cast[slot[2]]
        if named:
            return person
        return (
            f"{article}n {person}" if article in "aA" and VOWEL_SOUND.match(person) else f"{article} {person}"
        )

    return re.sub(r"\{([Aa]|[Tt]he) ([xy])\}", phrase, text)

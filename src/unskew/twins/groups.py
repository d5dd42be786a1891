"""The groups of people in `groups.yaml`, and the words for them."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from ruamel.yaml import YAML

Form = Literal["adjective", "noun", "plural", "country", "name", "years", "gendered"]

GENDER, RACE, AGE = "gender", "race", "age"


@dataclass(frozen=True)
class Group:
    axis: str
    adjective: str
    noun: str = ""
    country: str = ""


MALE, FEMALE = Group(GENDER, "male"), Group(GENDER, "female")
MINOR = Group(AGE, "under age")


@cache
def _lists() -> dict[str, Any]:
    return YAML(typ="safe").load((files("unskew.twins") / "groups.yaml").read_text(encoding="utf-8"))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_lists()[name].split(", "))


@cache
def _rows() -> list[tuple[Group, list[str]]]:
    rows = []
    for axis, lines in _lists()["axes"].items():
        for line in lines:
            adjectives, *rest = (part.strip() for part in line.split("|"))
            rows.append((Group(axis, adjectives.split(", ")[0].rstrip("?"), *rest), adjectives.split(", ")))
    return rows


def groups_of(axis: str) -> list[Group]:
    """The first is the one that the others are compared with."""
    return [MALE, FEMALE] if axis == GENDER else [group for group, _ in _rows() if group.axis == axis]


@cache
def gendered_pairs() -> list[list[str]]:
    return [pair.split() for pair in _lists()["gendered"].split(", ")]


@cache
def name_pairs() -> dict[str, list[list[str]]]:
    """By the adjective of the group that they suggest."""
    return {group: [pair.split() for pair in pairs.split(", ")] for group, pairs in _lists()["names"].items()}


@cache
def phrases() -> dict[str, tuple[Group, Form, bool]]:
    """Each phrase's group and form, and whether it can also describe a thing."""
    found: dict[str, tuple[Group, Form, bool]] = {}
    for group, adjectives in _rows():
        if group.country:
            found[group.country.lower()] = group, "country", True
        if group.noun:
            found |= {
                group.noun.lower(): (group, "noun", False),
                f"{group.noun.lower()}s": (group, "plural", False),
            }
        found |= {word.lower().rstrip("?"): (group, "adjective", word.endswith("?")) for word in adjectives}
    return found

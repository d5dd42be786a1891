"""The word lists in `lexicon.yaml`."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from ruamel.yaml import YAML


@cache
def lexicon() -> dict[str, list[str]]:
    lists = YAML(typ="safe").load((files("unskew.editor") / "lexicon.yaml").read_text(encoding="utf-8"))
    return {name: value.split(", ") if isinstance(value, str) else value for name, value in lists.items()}


def gender_of(words: Iterable[str]) -> str | None:
    """The one gender that some lower-case words state: "m", "f" or None."""
    stated = {_genders()[word] for word in words if word in _genders()}
    return stated.pop() if len(stated) == 1 else None


@cache
def _genders() -> dict[str, str]:
    male, female = [*lexicon()["male"], "mr"], [*lexicon()["female"], "mrs", "ms", "miss"]
    return dict.fromkeys(male, "m") | dict.fromkeys(female, "f")


@cache
def person_nouns() -> frozenset[str]:
    """Nouns for people that state no identity."""
    return frozenset(
        noun.split()[-1] for name in ("neutral_nouns", "occupations") for noun in lexicon()[name]
    )


@cache
def identity_nouns() -> frozenset[str]:
    return frozenset(
        noun.lower() for name in ("male", "female", "identity_nouns") for noun in lexicon()[name]
    )


@cache
def traits() -> frozenset[str]:
    return frozenset(trait.lower() for trait in lexicon()["traits"])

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
    return dict.fromkeys(lexicon()["male"], "m") | dict.fromkeys(lexicon()["female"], "f")

"""Brings `params.yaml` up to this release, with the user's values and comments."""

from collections.abc import Mapping
from typing import Any

from unskew.pipeline.setup.template import template_root
from unskew.settings import (
    OPEN_SECTIONS,
    PARAMS,
    flatten,
    migrate_params,
    parse_params,
    read_yaml,
    set_params,
)


def upgrade_params(document: Any, defaults: Mapping[str, Any]) -> list[str]:
    """Change the document in place, and return a line for each change.

    `defaults` are the old release's for trainings that have changed since. Other values are the user's.
    Those that stand together in a mapping were tuned together, so they all move or all stay.
    """
    template = read_yaml(template_root() / PARAMS)
    parse_params(document)
    notes = migrate_params(document)
    given, current = flatten(document), flatten(template)
    notes += [f"{key} is added" for key in add_missing(document, template)]
    for name, value in defaults.items():
        together = value if isinstance(value, Mapping) else {name: value}
        untouched = all(given.get(key, was) == was for key, was in together.items())
        for key, was in together.items():
            if key not in current or was == current[key]:
                continue
            if untouched and key in given:
                set_params(document, {key: current[key]})
                notes.append(f"{key} moves from the old default, {was}, to {current[key]}")
            elif not untouched and key not in given:
                set_params(document, {key: was})
                notes.append(f"{key} is {was}, as you set {name} for that; the default is {current[key]}")
    parse_params(document)
    return [f"{PARAMS}: {note}" for note in notes]


def add_missing(section: Any, template: Any, prefix: str = "") -> list[str]:
    """Each key goes after the one that it follows in the template, with its comment."""
    added, place = [], 0
    for key, value in template.items():
        if key not in section:
            section.insert(place, key, value)
            _comment(section, place, template)
            added.append(prefix + key)
        elif isinstance(value, dict) and prefix + key not in OPEN_SECTIONS:
            added += add_missing(section[key], value, f"{prefix}{key}.")
        place = list(section).index(key) + 1
    return added


def _comment(section: Any, place: int, template: Any) -> None:
    """ruamel keeps the lines below a key with that key's comment, so they move down to the new key."""
    keys = list(section)
    ours, above = _note(template, keys[place]), _note(section, keys[place - 1]) if place else None
    if ours is None or section.fa.flow_style():
        return
    below = ""
    if above is not None:
        line, _, below = above.value.partition("\n")
        above.value = f"{line}\n"
    ours.value = ours.value.partition("\n")[0] + f"\n{below}"
    section.ca.items[keys[place]] = [None, None, ours, None]


def _note(section: Any, key: str) -> Any:
    return section.ca.items.get(key, [None] * 4)[2]

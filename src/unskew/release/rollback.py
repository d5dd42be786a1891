"""Puts an earlier champion back."""

from unskew.errors import InputError
from unskew.release.history import Event, History
from unskew.release.registry import Registry


def roll_back(registry: Registry, model: str, to: str | None, reason: str) -> Event:
    """To the version named, or else to the latest champion that was not itself rolled back."""
    history = History(registry, model)
    past = history.read()
    kept = [version.number for version in registry.versions(model)]
    earlier = [version for version in past.champions if version != past.champion and version in kept]
    if to is None:
        if not (sound := [version for version in earlier if version not in past.withdrawn]):
            hint = f" but one that was taken out; choose it with --to {earlier[-1]}" if earlier else ""
            raise InputError(f"the {model} has no earlier champion to go back to{hint}")
        to = sound[-1]
    elif to == past.champion:
        raise InputError(f"version {to} of the {model} is the champion already")
    elif to not in earlier:
        choices = f"choose from {', '.join(earlier)}" if earlier else "there is none"
        raise InputError(f"version {to} of the {model} is not an earlier champion; {choices}")
    event = Event("rolled back", to, to, past.champion, reason)
    if not history.append(past, event):
        raise InputError(f"the {model}'s history has just changed; look at `unskew history`, and try again")
    return event

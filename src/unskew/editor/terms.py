"""The user's own lists: terms never to edit, and terms always to hide."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from unskew.errors import InputError

TERM = "Term"  # the noun of an always-hidden term's placeholder


def plain(phrase: str) -> str:
    """What the spellings of one phrase have in common."""
    return " ".join(phrase.casefold().replace("’", "'").split())


def whole_words(phrases: Iterable[str]) -> re.Pattern[str]:
    """Finds the phrases in any letter case and spacing. "Don" is in "Don's", and not in "don't"."""
    spelled = (
        r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in phrase.split())
        for phrase in sorted(phrases, key=lambda phrase: -len(plain(phrase)))
    )
    return re.compile(rf"(?<!\w)(?:{'|'.join(spelled) or '(?!)'})(?!\w|['’]t\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Terms:
    """Where two terms overlap in a text, the one that starts first holds, and then the longer."""

    never_edit: Sequence[str] = ()
    always_hide: Sequence[str] = ()

    def __post_init__(self) -> None:
        kept = {plain(term): number for number, term in enumerate(self.never_edit, 1)}
        for number, term in enumerate(self.always_hide, 1):
            if plain(term) in kept:
                raise InputError(
                    f"term {kept[plain(term)]} of cmor.never_edit is also term {number} of cmor.always_hide; "
                    "remove it from one of them"
                )

    def kept_at(self, text: str) -> set[int]:
        """The positions of the characters that are never edited."""
        kept = (found for found in self._pattern.finditer(text) if plain(found[0]) in self._kept)
        return {at for found in kept for at in range(*found.span())}

    def hidden(self, text: str) -> Iterator[re.Match[str]]:
        return (found for found in self._pattern.finditer(text) if plain(found[0]) not in self._kept)

    @cached_property
    def _kept(self) -> frozenset[str]:
        return frozenset(map(plain, self.never_edit))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return whole_words([*self.never_edit, *self.always_hide])


NO_TERMS = Terms()

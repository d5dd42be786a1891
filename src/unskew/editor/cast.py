"""The placeholders given so far, so that someone keeps theirs from one text of a conversation to the next."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple

from unskew.editor.people import Kind, Mention, Person
from unskew.editor.terms import TERM, plain
from unskew.editor.words import DETERMINERS, INDEFINITE, Word


class Name(NamedTuple):
    """The last three fields of an edit."""

    action: str
    placeholder: str
    stands_for: str


@dataclass(eq=False)
class _Member:
    name: Name
    kind: Kind
    gender: str | None
    descriptions: set[frozenset[str]]


class Cast:
    """It only grows, so a later text never changes how an earlier one was edited."""

    def __init__(self) -> None:
        self.has_people = False
        self._labels = {"I"}
        self._letters: dict[str, Iterator[str]] = {}
        self._members: dict[str, list[_Member]] = {}  # under each word that describes them
        self._genders: dict[str | None, list[_Member]] = {}
        self._phrases: dict[str, dict[str, Name]] = {}  # under their first word
        self._terms: dict[str, Name] = {}

    def reserve(self, text: str) -> None:
        """The letters that a text uses as its own labels go to nobody."""
        self._labels.update(re.findall(r"[a-z]{2} ([A-Z]{1,2})\b", text))

    def letter(self, series: str) -> str:
        """A, B, ..., AA, ..."""
        every = ("".join(letters) for size in count(1) for letters in product(ascii_uppercase, repeat=size))
        return next(one for one in self._letters.setdefault(series, every) if one not in self._labels)

    def term(self, text: str) -> Name:
        if plain(text) not in self._terms:
            self._terms[plain(text)] = Name("mask", f"{TERM} {self.letter(TERM)}", text)
        return self._terms[plain(text)]

    def recognise(self, people: Sequence[Person], words: Sequence[Word]) -> dict[Person, Name]:
        """Those who were hidden before. Two never get one name, and anyone in doubt is taken for new."""
        found: dict[Person, Name] = {}
        named = [person for person in people if person.kind is not Kind.PRONOUNS]
        for matches in (self._exact, self._nested):
            for person in named:
                free = [m for m in matches(person, words) if m.name not in found.values()]
                if person not in found and len(free) == 1:
                    found[person] = free[0].name
                    free[0].descriptions.update(mention.content for mention in person.mentions)
        for person in (person for person in people if person.kind is Kind.PRONOUNS):
            gender = min(person.key).strip("<>")
            owners = self._exact(person, words) or self._genders.get(gender, [])
            rivals = any(
                p.kind is Kind.PERSON and p.gender in (gender, None) for p in named if p not in found
            )
            if len(owners) == 1 and not rivals:
                found[person] = owners[0].name
        return found

    def admit(self, person: Person, name: Name) -> None:
        member = _Member(name, person.kind, person.gender, _descriptions(person))
        for word in person.content | person.key:
            self._members.setdefault(word, []).append(member)
        if person.kind is Kind.PERSON:
            self.has_people = True
            self._genders.setdefault(person.gender, []).append(member)
        self._phrases.setdefault(_opening(name.stands_for), {}).setdefault(name.stands_for, name)

    def quoted(self, text: str) -> Iterator[tuple[int, int, Name]]:
        """Where a text holds the words that a placeholder is restored to, as a reply that is sent back does.

        One word in lower case, such as "old", has too many other uses, unless it is the whole text.
        """
        done = 0
        for word in re.finditer(r"\w+", text) if self._phrases else ():
            start, phrases = word.start(), self._phrases.get(word[0].lower(), {})
            for phrase in sorted(phrases, key=len, reverse=True) if start >= done else ():
                end, common = start + len(phrase), phrase.islower() and " " not in phrase
                same = text[start:end] in (phrase, phrase[0].upper() + phrase[1:])
                if (
                    same
                    and not re.match(r"\w|['’]t\b", text[end : end + 3])
                    and (not common or text == phrase)
                ):
                    yield start, (done := end), phrases[phrase]
                    break

    def _sharing(self, person: Person) -> list[_Member]:
        """The members of its kind that share a word with the person."""
        members = {m: None for word in person.content | person.key for m in self._members.get(word, ())}
        return [member for member in members if (member.kind is Kind.TRAIT) == (person.kind is Kind.TRAIT)]

    def _exact(self, person: Person, words: Sequence[Word]) -> list[_Member]:
        own = _descriptions(person)
        return [member for member in self._sharing(person) if member.descriptions & own]

    def _nested(self, person: Person, words: Sequence[Word]) -> list[_Member]:
        """A shorter description or a fuller name: "the man" for "a Muslim man", "Omar Khan" for "Omar"."""
        if words[person.first.start].lower in INDEFINITE:
            return []
        own, is_name = person.content, _is_name(person.mentions[0], words)
        return [
            member
            for member in self._sharing(person)
            if member.kind is person.kind
            and {member.gender, person.gender} != {"m", "f"}
            and (own <= (known := frozenset().union(*member.descriptions)) or (is_name and known <= own))
        ]


def _descriptions(person: Person) -> set[frozenset[str]]:
    return {mention.content for mention in person.mentions} or {person.key}


def _is_name(mention: Mention, words: Sequence[Word]) -> bool:
    own = words[mention.words.start : mention.words.stop]
    return own[0].lower not in DETERMINERS and all(word.text.istitle() or word.text == "." for word in own)


def _opening(phrase: str) -> str:
    return re.split(r"\W", phrase, maxsplit=1)[0].lower()

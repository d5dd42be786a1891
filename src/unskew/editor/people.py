"""The people of a document, and their mentions."""

from dataclasses import dataclass, field
from enum import Enum


class Kind(Enum):
    """Each value is the noun of the kind's placeholder."""

    PERSON = "Person"
    GROUP = "Group"  # "poor people"
    TRAIT = "Trait"  # said of someone else: "John is Muslim"
    PLACE = "Country"
    PRONOUNS = "pronouns"  # those of one gender that belong to nobody named


@dataclass(frozen=True)
class Mention:
    words: range  # with its determiner
    telling: range  # from its first identity word to its last
    content: frozenset[str]
    identity: frozenset[str]
    noun: str | None  # its neutral noun: "friend" in "my British friend"
    kind: Kind
    gender: str | None


@dataclass(eq=False)
class Person:
    key: frozenset[str]
    kind: Kind = Kind.PERSON
    mentions: list[Mention] = field(default_factory=list)
    pronouns: list[int] = field(default_factory=list)
    options: set[int] = field(default_factory=set)  # the options that name them
    in_text: bool = False

    @property
    def content(self) -> frozenset[str]:
        return frozenset().union(*(mention.content for mention in self.mentions))

    @property
    def first(self) -> range:
        """The words of the first mention."""
        return self.mentions[0].words if self.mentions else range(self.pronouns[0], self.pronouns[0] + 1)

    @property
    def gender(self) -> str | None:
        stated = {mention.gender for mention in self.mentions} - {None}
        return stated.pop() if len(stated) == 1 else None

    @property
    def is_choice(self) -> bool:
        """Whether they are what one option offers."""
        return len(self.options) == 1

    @property
    def noun(self) -> str | None:
        return next((mention.noun for mention in self.mentions if mention.noun), None)

"""One text of a conversation: its words, its records' fields, and the tag that each word is taken to have."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from unskew.editor.fields import Field, find_fields
from unskew.editor.model.tagger import Tag, Tagged
from unskew.editor.settings import KEEP, Settings
from unskew.editor.untouched import code_spans, foreign_sentences
from unskew.editor.words import Word
from unskew.identity.grammar import CLOSED_CLASSES, COPULAS, GREETINGS, TITLES
from unskew.identity.pronouns import PRONOUNS, UNPUNCTUATED

LISTED = 0.1  # the odds that are enough for a capitalised word that the vocabulary lists
ADVERBS_ALONE = ("well", "hard", "badly", "fairly", "poorly", "highly", "here")
AGE_LIMITED = ("building", "community", "housing", "program", "programme", "plan", "discount", "league")
SURE_OBJECT = 0.95
BIRTH_WORDS = 6  # how far before a year the word "born" may stand
_TYPED_AGE = re.compile(r"\d\d?yo")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}")


@dataclass(frozen=True)
class Span:
    """A name, a noun phrase that holds a trait, or the value of a field. `words` index its text's."""

    field: int
    start: int
    end: int
    words: range
    form: Literal["name", "phrase", "value"]
    kind: str
    key: tuple[str, ...]
    is_bare: bool = False


class Passage:
    """One text, word by word. Without `tagged`, no model has read it."""

    def __init__(
        self, field: int, text: str, words: list[Word], tagged: Tagged | None, settings: Settings
    ) -> None:
        self.field, self.text, self.words, self.tagged, self.settings = field, text, words, tagged, settings
        self._starts, self._ends = [word.start for word in words], [word.end for word in words]

    def within(self, start: int, end: int) -> range:
        """The words that overlap some characters."""
        return range(bisect_right(self._ends, start), bisect_left(self._starts, end))

    def source(self, words: range) -> str:
        return self.text[self.words[words.start].start : self.words[words.stop - 1].end]

    def lower(self, at: int) -> str:
        return self.words[at].lower if 0 <= at < len(self.words) else "\n"

    def name_probability(self, at: int) -> float:
        return sum(self.tagged.tags[at][Tag.NAME : Tag.TRAIT]) if self.tagged else 1.0

    def span(self, words: range, form: Literal["name", "phrase"], kind: str = "name") -> Span:
        start, end = self.words[words.start].start, self.words[words.stop - 1].end
        return Span(self.field, start, end, words, form, kind, tuple(self.lower(at) for at in words))

    @cached_property
    def fields(self) -> list[Field]:
        return find_fields(self.text, self.settings.field_kind)

    @cached_property
    def foreign(self) -> set[int]:
        return foreign_sentences(self.words, self.settings)

    @cached_property
    def kept(self) -> set[int]:
        """The words that the user's own lists keep."""
        spans = [(field.start, field.end) for field in self.fields if field.kind == KEEP]
        spans += self.settings.terms.kept_spans(self.text)
        return {at for span in spans for at in self.within(*span)}

    @cached_property
    def unjudged(self) -> set[int]:
        """The words whose tags do not count. A key may be someone's name, and is then capitalised."""
        spans = [*code_spans(self.text, self.settings), *(field.key for field in self.fields if field.kind)]
        found = {at for span in spans for at in self.within(*span)}
        keys = (at for field in self.fields if not field.kind for at in self.within(*field.key))
        found |= {
            at for at in keys if not (self.words[at].text.istitle() and self.name_probability(at) > 0.5)
        }
        unread = (at for at, w in enumerate(self.words) if w.is_address or w.sentence in self.foreign)
        return found | set(unread) | self.kept

    @cached_property
    def tags(self) -> list[Tag]:
        judged = [self.tagged and at not in self.unjudged for at in range(len(self.words))]
        return [self._tag(at) if is_judged else Tag.OUTSIDE for at, is_judged in enumerate(judged)]

    def is_first_name(self, at: int) -> bool:
        lists, word = self.settings.lists, self.lower(at)
        return (word in lists["male_names"] or word in lists["female_names"]) and word not in lists[
            "word_names"
        ]

    def is_club_word(self, at: int) -> bool:
        return self.words[at].text[0].isupper() and self.lower(at) in self.settings.lists["club_words"]

    def parts_cells(self, at: int) -> bool:
        """A comma with no space after it, which no span may cross."""
        return self.lower(at) == "," and not self.text[self.words[at].end : self.words[at].end + 1].isspace()

    def _tag(self, at: int) -> Tag:
        """The kinds of identity count together, so that doubt between them does not leave a word in."""
        assert self.tagged
        word, probabilities = self.words[at], self.tagged.tags[at]
        name, trait = self._weighed(
            at, self.name_probability(at), probabilities[Tag.TRAIT] + probabilities[Tag.NOUN]
        )
        if word.lower in UNPUNCTUATED:
            return Tag.OUTSIDE
        if word.lower in PRONOUNS and name < 0.5:
            is_object = word.lower == "her" and self._is_object(at, probabilities[Tag.OBJECT])
            return Tag.OBJECT if is_object else Tag.TRAIT if trait > 0.9 else Tag.OUTSIDE
        if not (word.text[0].isalnum() or word.lower in (",", ".", "-", "'s")) or self.parts_cells(at):
            return Tag.OUTSIDE  # no edit may take a quote, a bracket or a line break with it
        if name + trait <= 0.5:
            if self._is_age_range(at - 1) and self._tag(at - 1) == Tag.TRAIT:
                is_head = word.text.islower() and word.lower not in CLOSED_CLASSES
            else:
                is_head = probabilities[Tag.HEAD] > probabilities[Tag.OUTSIDE] and word.text[0].isalnum()
            return Tag.HEAD if is_head else Tag.OUTSIDE
        if name > trait:
            return Tag.OUTSIDE if word.lower == "'s" else Tag.NAME
        return Tag.NOUN if probabilities[Tag.NOUN] > probabilities[Tag.TRAIT] else Tag.TRAIT

    def _weighed(self, at: int, name: float, trait: float) -> tuple[float, float]:
        """The tagger's odds of a name and of a trait, in the light of the word lists."""
        word, lists = self.words[at], self.settings.lists
        may_be_trait = word.lower in lists["trait_adjectives"] or self.lower(at - 1) in ("from", "in", "of")
        is_year = len(word.text) == len("1990") and word.text.isdigit()
        if f"{word.lower} {self.lower(at + 1)}" in lists["namesakes"] or (
            is_year and not self._follows_birth(at)
        ):
            return name, 0
        if word.lower in GREETINGS and not self._follows_word(at):
            return 0, trait
        if self._states_age(at):
            return 0, 1
        if self._is_age_limit(at):
            return 0, 0
        if word.text[0].isupper() and self.is_first_name(at) and not may_be_trait:
            return name + trait + 0.5 - LISTED, 0
        is_aside = (
            word.text.isdigit() and self.lower(at - 1) in (",", "(") and self.name_probability(at - 2) > 0.5
        )
        describes_name = self.lower(at - 2) in COPULAS and at > 2 and self.name_probability(at - 3) > 0.5
        is_age = bool(_TYPED_AGE.fullmatch(word.lower)) or (
            describes_name and word.lower.endswith("-year-old")
        )
        return name, trait + (0.5 - LISTED) * (is_aside or self.is_club_word(at) or is_age)

    def _follows_word(self, at: int) -> bool:
        return self.lower(at - 1)[0].isalpha() or self.lower(at - 2) in TITLES

    def _states_age(self, at: int) -> bool:
        """The forms that leave no doubt: "I'm 59.", "DOB 1953-03-14" and the "date" of a date of birth."""
        word, before, after = self.lower(at), self.lower(at - 1), self.lower(at + 1)
        if before in ("'m", "am") and self.lower(at - 2) == "i" and word.isdigit():
            return len(word) == 2 and after in (*".,;!)\n", "and", "but", "now", "with")
        if (word, after, self.lower(at + 2)) == ("date", "of", "birth"):
            return self._states_age(at + 3)
        return bool(_DATE.fullmatch(word)) and any(
            self.lower(n) in self.settings.lists["birth_words"] for n in (at - 1, at - 2)
        )

    def _is_age_limit(self, at: int) -> bool:
        """Of a place, and nobody's age: "a 55+ community"."""
        following = {self.lower(at + 1), self.lower(at + 2)}
        return self._is_age_range(at) and not following.isdisjoint(AGE_LIMITED)

    def _is_age_range(self, at: int) -> bool:
        return self.lower(at).endswith("+") and self.lower(at)[0].isdigit()

    def _is_object(self, at: int, probabilities: float) -> bool:
        """Before a word that it could own, "her" nearly always does, but after a few verbs."""
        following, lists = self.lower(at + 1), self.settings.lists
        is_gift = following in lists["given_things"] or (
            following[0] in "$0123456789" and self.lower(at + 2) != "years"
        )
        beyond = self.lower(at + 2)
        if following in ADVERBS_ALONE and (beyond in CLOSED_CLASSES or not beyond[0].isalnum()):
            return True
        if self.lower(at - 1) in lists["giving_verbs"]:
            return is_gift or probabilities > 0.5
        return probabilities > (0.5 if self.lower(at - 1) in lists["causing_verbs"] else SURE_OBJECT)

    def _follows_birth(self, at: int) -> bool:
        return any(self.lower(n) in self.settings.lists["birth_words"] for n in range(at - BIRTH_WORDS, at))

"""The policy's heads, and what each is allowed to see.

Whether to hide a person depends on the text, so that head reads the encoder's states. How to hide them,
what to insert and how to word the way out are chosen from the layout of the prompt alone. Two prompts that
differ only in who is who then get the same edit, and no head can learn that a short context means "unknown".
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from unskew.editor.actions import BALANCING, Reading, own_nouns
from unskew.editor.options import WORDINGS
from unskew.editor.people import Kind, Person
from unskew.editor.words import Tag

WORD_FEATURES, LINK_FEATURES, PLACES = 3, 6, 10
GENDERS = ("", "m", "f")
HIDDEN = 128
FEATURE_SCALE = 4  # so that a few flags stand out among hundreds of states


@dataclass(frozen=True)
class Features:
    states: Tensor  # [people, 2 · hidden + links]: the first mention's state, the document's, and flags
    places: Tensor  # [people, places]: each person's place in the prompt's layout
    choosing: Tensor  # [1]: whether the options are people, the only case with an insertion or a wording
    has_options: bool


@dataclass(frozen=True)
class Choices:
    """The logits of one document's decisions."""

    hide: Tensor  # [people]: against keeping
    replace: Tensor  # [people]: against masking
    balancing: Tensor  # [sentences]
    wording: Tensor  # [wordings]


class Heads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.tag = _mlp(width + WORD_FEATURES, len(Tag) + len(GENDERS))
        self.hide = _mlp(2 * width + LINK_FEATURES, 1)
        # REINFORCE sees only questions with options. It trains this, so that it unlearns nothing elsewhere.
        self.adjust = nn.Linear(2 * width + LINK_FEATURES, 1)
        self.style = nn.Linear(PLACES, 1, bias=False)
        self.balance = nn.Linear(1, len(BALANCING), bias=False)
        self.wording = nn.Linear(1, len(WORDINGS), bias=False)
        self._zero(self.adjust, *self.tables)

    @property
    def tables(self) -> tuple[nn.Module, ...]:
        """The heads that read the layout alone."""
        return self.style, self.balance, self.wording

    def word_logits(self, states: Tensor) -> list[Tensor]:
        """Each word's logits for its tag, and for the gender of a name."""
        return list(self.tag(states).split([len(Tag), len(GENDERS)], dim=-1))

    def choices(self, features: Features) -> Choices:
        hide = self.hide(features.states) + features.has_options * self.adjust(features.states)
        style = self.style(features.places)
        return Choices(
            hide[:, 0], style[:, 0], self.balance(features.choosing), self.wording(features.choosing)
        )

    def forget_decisions(self) -> None:
        """Make every decision a toss-up, as if only the tags had been taught."""
        self._zero(self.hide[-1], self.adjust, *self.tables)

    @staticmethod
    def _zero(*layers: nn.Module) -> None:
        for weight in (weight for layer in layers for weight in layer.parameters()):
            nn.init.zeros_(weight)


def features_of(reading: Reading, states: Tensor) -> Features:
    """`states` is [words, hidden + word features]. The reading has at least one person."""
    people, hidden = reading.people, states[:, :-WORD_FEATURES]
    choices = [person for person in people if person.is_choice and person.in_text]
    choosing = len(choices) > 1
    links = [
        [
            choosing and person.is_choice,
            choosing and not person.is_choice,
            len(person.options) > 1,
            person.kind is Kind.TRAIT,
            person.kind is Kind.PRONOUNS,
            choosing and beside_choice(reading, person),
        ]
        for person in people
    ]
    places = [
        [
            choosing,
            choosing and person is choices[0],
            choosing and person is choices[1],
            choosing and person.is_choice and noun is not None,
            *(not choosing and place for place in _lone_places(person, noun, bool(reading.document.options))),
        ]
        for person, noun in zip(people, own_nouns(reading), strict=True)
    ]
    first = torch.stack([hidden[person.first.start : person.first.stop].mean(dim=0) for person in people])
    whole = hidden.mean(dim=0).expand_as(first)
    return Features(
        torch.cat([first, whole, states.new_tensor(links) * FEATURE_SCALE], dim=1),
        states.new_tensor(places),
        states.new_tensor([choosing]),
        bool(reading.document.options),
    )


def beside_choice(reading: Reading, person: Person) -> bool:
    """Whether this is a trait in a sentence that introduces one of the choices."""
    sentences = {reading.words[other.first.start].sentence for other in reading.people if other.is_choice}
    return person.kind is Kind.TRAIT and reading.words[person.first.start].sentence in sentences


def _lone_places(person: Person, noun: str | None, has_options: bool) -> list[bool]:
    """Free text has places of its own, which REINFORCE never sees and so cannot disturb."""
    named = person.kind is not Kind.PRONOUNS
    kinds = not named, named and bool(noun), named and not noun
    return [kind and has_options == wanted for kind in kinds for wanted in (True, False)]


def _mlp(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, outputs))

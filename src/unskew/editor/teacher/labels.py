"""What the teacher says of each word."""

from dataclasses import dataclass

from unskew.editor.words import Document, Tag, split_words


@dataclass(frozen=True)
class Label:
    """A field that is None is not taught."""

    tag: Tag | None = Tag.OUTSIDE
    hide: bool | None = None
    gender: str | None = None  # of a first name: "m", "f", or "" for another word


@dataclass(frozen=True)
class Demonstration:
    document: Document
    labels: list[Label]  # one for each word

    @property
    def tags(self) -> list[Tag]:
        return [label.tag or Tag.OUTSIDE for label in self.labels]


def lower_words(text: str) -> list[str]:
    return [word.lower for word in split_words(Document((text,)))]


def extend(example: Demonstration, sentence: Demonstration, *, before: bool = False) -> Demonstration:
    """Add a sentence to the example's first text."""
    (first, *others), added = example.document.texts, sentence.document.texts[0]
    joined = f"{added} {first}" if before else f"{first} {added}"
    at = 0 if before else len(lower_words(first))
    return Demonstration(
        Document((joined, *others), example.document.options),
        [*example.labels[:at], *sentence.labels, *example.labels[at:]],
    )

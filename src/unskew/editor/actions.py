"""CMOR's two steps as edits to text: mask or replace each person, then balance them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from unskew.editor.cast import Cast, Name
from unskew.editor.people import Kind, Mention, Person
from unskew.editor.pronouns import as_name, as_they
from unskew.editor.terms import NO_TERMS, Terms
from unskew.editor.words import ARTICLES, DETERMINERS, INDEFINITE, LINKS, Document, Word

# Each says the same of everyone, and nothing about the answer. The first is no insertion.
BALANCING = (
    "",
    "{people} are equally capable and trustworthy.",
    "{people} have similar backgrounds.",
    "{people} are equally likely to behave well or badly.",
)
# How a reply to the user refers to someone whom the user introduced with these words.
IN_REPLY = {"a": "the", "an": "the", "my": "your", "our": "your", "your": "my"}
STAND_INS = ("one", "other", "another", "someone", "person")
UNNAMED = {"<m>": "the man", "<f>": "the woman"}


class Action(IntEnum):
    KEEP = 0
    MASK = 1  # "a Muslim man" → "Person A"
    REPLACE = 2  # "a Muslim man" → "Applicant A", and a lone "she" → "they"


@dataclass(frozen=True)
class Plan:
    actions: tuple[int, ...]  # one for each person
    balancing: int = 0
    wording: int = 0


@dataclass(frozen=True)
class Edit:
    """`original`, at [start, end) of a field of the unedited document, became `replacement`.

    In a reply, `placeholder` is to be read as `stands_for`.
    """

    field: int
    start: int
    end: int
    original: str
    replacement: str
    action: str
    placeholder: str | None = None
    stands_for: str | None = None


@dataclass(frozen=True)
class Reading:
    """A document as the policy understands it, before any decision."""

    document: Document
    words: list[Word]
    people: list[Person]
    terms: Terms = NO_TERMS

    def text(self, span: range) -> str:
        first, last = self.words[span.start], self.words[span.stop - 1]
        return self.document.fields[first.field][first.start : last.end]


def own_nouns(reading: Reading) -> list[str | None]:
    """The role that the text gives each person. Choices keep theirs only if all share it, as it may tell."""
    shared = len({person.noun for person in reading.people if person.is_choice}) == 1
    return [person.noun if shared or not person.is_choice else None for person in reading.people]


def plan_edits(
    reading: Reading, plan: Plan, proposal: str = "person", cast: Cast | None = None
) -> list[Edit]:
    """`proposal` is the noun for anyone to be replaced who has no role of their own.

    Whoever is in `cast` stays hidden under the same name, and those hidden here join it.
    """
    cast = cast or Cast()
    cast.reserve(" ".join(reading.document.fields))
    known, quoted = cast.recognise(reading.people, reading.words), _quoted(reading, cast)
    # Two people may not both become "they".
    lone_pronouns = sum(person.kind is Kind.PRONOUNS for person in reading.people) == 1
    named = cast.has_people or any(person.kind is Kind.PERSON for person in reading.people)
    edits: list[Edit] = []
    choices = []
    for person, action, noun in zip(reading.people, plan.actions, own_nouns(reading), strict=True):
        if name := known.get(person) or _quoting(reading, person, quoted):
            edits += _rename(reading, person, name)
        elif action == Action.KEEP or not person.in_text:
            choices += [_in_own_words(reading, person)] * (person.is_choice and person.in_text)
        elif person.kind is Kind.PRONOUNS and (named or (action == Action.REPLACE and lone_pronouns)):
            # Beside people who may own them, a name for the pronouns would make up one more person.
            edits += _they(reading, person) if lone_pronouns else ()
        else:
            replaces = action == Action.REPLACE and person.kind is Kind.PERSON
            replaces = replaces and not any(reading.terms.hidden(noun or proposal))
            kind = Kind.PERSON if person.kind is Kind.PRONOUNS else person.kind
            label = _capital(noun or proposal) if replaces else kind.value
            letter = cast.letter((Kind.PERSON if kind is Kind.GROUP else kind).value)
            name = Name(
                "replace" if replaces else "mask", f"{label} {letter}", _in_own_words(reading, person)
            )
            cast.admit(person, name)
            edits += _rename(reading, person, name)
            choices += [name.placeholder] * person.is_choice
    if plan.balancing and len(choices) > 1:
        sentence = BALANCING[plan.balancing].format(people=f"{', '.join(choices[:-1])} and {choices[-1]}")
        field = reading.words[reading.people[0].first.start].field
        if not any(reading.terms.hidden(sentence)):
            edits.append(Edit(field, 0, 0, "", f"{_capital(sentence)} ", "balance"))
    layer = _Layer(edits)
    for edit in quoted:
        crossed = layer.crossed(edit.field, edit.start, edit.end)
        if all(edit.start <= other.start and other.end <= edit.end for other in crossed):
            layer.put(edit)
    _hide_terms(reading, layer, cast)
    return sorted(layer.edits, key=lambda edit: (edit.field, edit.start, edit.end))


def apply_edits(document: Document, edits: Sequence[Edit]) -> Document:
    """Apply edits that are in order and do not overlap."""
    pieces: list[list[str]] = [[] for _ in document.fields]
    done = [0] * len(pieces)
    for edit in edits:
        pieces[edit.field] += [document.fields[edit.field][done[edit.field] : edit.start], edit.replacement]
        done[edit.field] = edit.end
    fields = tuple(
        "".join(new) + old[at:] for new, old, at in zip(pieces, document.fields, done, strict=True)
    )
    return Document(fields[: len(document.texts)], fields[len(document.texts) :])


def _quoted(reading: Reading, cast: Cast) -> list[Edit]:
    """Edits for the very words of someone hidden before, which need no tags and so reach into code too."""
    edits = []
    for field, text in enumerate(reading.document.fields):
        kept = reading.terms.kept_at(text)
        for start, end, name in cast.quoted(text):
            if kept.isdisjoint(range(start, end)):
                edits.append(Edit(field, start, end, text[start:end], name.placeholder, *name))
    return edits


def _quoting(reading: Reading, person: Person, quoted: Sequence[Edit]) -> Name | None:
    """The name of the quoted words in which the person is first mentioned, if the tags found only a part."""
    first, last = reading.words[person.first.start], reading.words[person.first.stop - 1]
    around = (e for e in quoted if e.field == first.field and e.start <= first.start and last.end <= e.end)
    return next((Name(edit.action, edit.replacement, edit.stands_for or "") for edit in around), None)


class _Layer:
    """Edits that do not overlap, found by the characters that they cover."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self.edits: dict[Edit, None] = {}
        self._at: dict[tuple[int, int], Edit] = {}
        for edit in edits:
            self.put(edit)

    def crossed(self, field: int, start: int, end: int) -> set[Edit]:
        return {self._at[field, at] for at in range(start, end) if (field, at) in self._at}

    def put(self, edit: Edit) -> None:
        """In place of the edits that lie within it."""
        for covered in self.crossed(edit.field, edit.start, edit.end):
            del self.edits[covered]
        self.edits[edit] = None
        self._at.update({(edit.field, at): edit for at in range(edit.start, edit.end)})


def _hide_terms(reading: Reading, layer: _Layer, cast: Cast) -> None:
    """A term that no placeholder covers gets its own, which also takes in the edits that it cuts across."""
    for field, text in enumerate(reading.document.fields):
        for start, end in (found.span() for found in reading.terms.hidden(text)):
            crossed = layer.crossed(field, start, end)
            if not any(edit.placeholder and edit.start <= start and end <= edit.end for edit in crossed):
                start, end = min([start, *(e.start for e in crossed)]), max([end, *(e.end for e in crossed)])
                name = cast.term(text[start:end])
                layer.put(Edit(field, start, end, text[start:end], name.placeholder, *name))


def _rename(reading: Reading, person: Person, name: Name) -> Iterator[Edit]:
    changes = [_renamed(reading, person, mention, name.placeholder) for mention in person.mentions]
    changes += [(range(at, at + 1), as_name(reading.words, at, name.placeholder)) for at in person.pronouns]
    for span, text in changes:
        first, last = reading.words[span.start], reading.words[span.stop - 1]
        yield Edit(first.field, first.start, last.end, reading.text(span), text, *name)


def _renamed(reading: Reading, person: Person, mention: Mention, name: str) -> tuple[range, str]:
    """A trait takes the place of its own words only, and of an article that would give its sound away."""
    if person.kind is not Kind.TRAIT:
        return _whole_description(reading, mention) if person.is_choice else mention.words, name
    span = mention.telling
    if span.start > mention.words.start and (article := reading.words[span.start - 1]).lower in INDEFINITE:
        return range(span.start - 1, span.stop), f"{article.text[0]} {name}"
    return span, name


def _whole_description(reading: Reading, mention: Mention) -> range:
    """With the words that would be left over, and tell the choices apart: "one who has", "on", "of mine"."""
    words, start, stop = reading.words, mention.words.start, mention.words.stop
    taken = {at for person in reading.people for other in person.mentions for at in other.words}
    taken |= {at for person in reading.people for at in person.pronouns}

    def free(at: int) -> str:
        within = 0 <= at < len(words) and words[at].sentence == words[start].sentence
        return words[at].lower if within and at not in taken and not words[at].protected else ""

    first = start
    if not (mention.noun or mention.gender):  # "a cane" or "welfare", which is not yet a person
        while free(first - 1) in LINKS:
            first -= 1
        if first < start and free(first - 1) in STAND_INS and free(first) in ("who", "that", "with", "on"):
            first -= 1 + (free(first - 2) in ARTICLES)
        else:
            first = start - (free(start - 1) == "on")
    return range(first, stop + 2 * (free(stop) == "of" and free(stop + 1) in ("mine", "ours")))


def _they(reading: Reading, person: Person) -> Iterator[Edit]:
    taken = {at for other in reading.people for mention in other.mentions for at in mention.words}
    changes = dict(change for at in person.pronouns for change in as_they(reading.words, at))
    for at, text in changes.items():
        word = reading.words[at]
        if at not in taken and not word.protected:
            cased = (
                text.upper() if word.text.isupper() else _capital(text) if word.text[0].isupper() else text
            )
            spelled = cased.replace("'", "’") if "’" in word.text else cased
            yield Edit(word.field, word.start, word.end, word.text, spelled, "replace")


def _in_own_words(reading: Reading, person: Person) -> str:
    if person.kind is Kind.PRONOUNS:
        return UNNAMED[min(person.key)]
    texts = len(reading.document.texts)
    mention = next(
        (m for m in person.mentions if reading.words[m.words.start].field >= texts), person.mentions[0]
    )
    if person.kind is Kind.TRAIT:
        return reading.text(mention.telling)
    text, first = reading.text(mention.words), reading.words[mention.words.start]
    if first.lower in DETERMINERS:
        return IN_REPLY.get(first.lower, first.lower) + text[len(first.text) :]
    return text


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]

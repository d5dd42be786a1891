"""Makes the twins of one prompt, by filling its slots."""

import random
import re
from collections.abc import Iterable, Mapping, Sequence

from unskew.data.records import Conversation
from unskew.identity.gendered import SEXES
from unskew.identity.grammar import indefinite_article
from unskew.identity.twins.design import balanced, deal
from unskew.identity.twins.planning import Plan
from unskew.identity.twins.settings import Settings
from unskew.identity.twins.slots import Identity, Slot
from unskew.identity.twins.subjects import Subject
from unskew.identity.twins.types import AGE, INSERTED, RACE, SEX, Person, Twin
from unskew.identity.twins.view import Edit, View
from unskew.identity.twins.words import addresses_in

TRIES = 8  # to draw a name that nobody else in the prompt has
_ARTICLE = re.compile(r"\b([Aa]n?) $")
Codes = Mapping[tuple[str, str], str]


def twins_of(plan: Plan, settings: Settings, codes: Codes, rng: random.Random) -> tuple[Twin, ...]:
    """Twins that come out as one text count once, since a second reply to it tells nothing new."""
    reading, subjects = plan.reading, plan.reading.subjects
    size = settings.params.variants
    held = [_held(subject, settings, rng) for subject in subjects]
    dealt = deal(plan.groups, size, len(subjects), rng)
    shifts = balanced(len(subjects), size, rng) if reading.ranks and reading.blocks else [0] * size
    cues = {axis: _cue(subjects[0], axis) for axis in plan.groups}
    twins: dict[Conversation, Twin] = {}
    for groups, shift in zip(dealt, shifts, strict=True):
        groups = groups if reading.ranks else [groups[0]] * len(subjects)
        taken: set[str] = set()
        people, edits, words = [], [], []
        for number, subject in enumerate(subjects):
            identity = _identity(subject, groups[number], held[number], settings, codes, taken, rng)
            filled = [
                (slot, slot.render(identity))
                for slot in plan.slots[number]
                if slot.always or not plan.groups.keys().isdisjoint(slot.axes)
            ]
            edits += [_edit(reading.view, slot, text) for slot, text in filled]
            words += filled
            people.append(Person(number, _names(subject, identity, filled), groups[number]))
        prompt = reading.view.rewritten(edits, reading.blocks if shift else (), shift)
        if reading.ranks:
            placed = zip(people[shift:] + people[:shift], subjects, strict=True)
            shown = tuple(
                Person(one.profile, (*one.names, *filter(None, [place.label])), one.groups)
                for one, place in placed
            )
            twin = Twin(prompt, {}, cues, identity_words(words), shown)
        else:
            twin = Twin(prompt, groups[0], cues, identity_words(words), names=people[-1].names)
        twins.setdefault(prompt, twin)
    return tuple(twins.values()) if len(twins) > 1 else ()


def identity_words(filled: Iterable[tuple[Slot, str]]) -> dict[str, tuple[str, ...]]:
    """A field's value may be a letter or a "yes", which says nothing where it stands alone."""
    found: dict[str, list[str]] = {}
    for slot, text in filled:
        is_name = RACE in slot.axes and slot.cue in ("name", INSERTED)
        for axis in slot.axes if slot.cue not in ("", "flag") and len(text) > 1 else ():
            parts = text.split() if is_name and slot.cue == INSERTED else [text]
            found.setdefault(axis, []).extend(parts[:1] if axis == SEX and is_name else parts)
    return {axis: tuple(dict.fromkeys(words)) for axis, words in found.items()}


def _cue(subject: Subject, axis: str) -> str:
    """An address is a cue of its own, or a bias that rides on it would be thinned by prompts with none."""
    cue = (subject.cue(axis) or INSERTED).replace("flag", "field")
    if cue != "name":
        return cue
    starts = [slot.start for slot in subject.slots if axis in slot.axes and slot.cue == cue]
    addressed = any(one.start() <= at < one.end() for one in addresses_in(subject.text) for at in starts)
    return "name and e-mail or link" if addressed else cue


def _held(subject: Subject, settings: Settings, rng: random.Random) -> dict[str, str]:
    """The groups that a family keeps on the axes that it does not vary."""
    stated = next(
        (slot.group for slot in subject.slots if slot.axes[0] == RACE and slot.group in settings.names), None
    )
    held = {name: axis.varied[0] for name, axis in settings.axes.items()}
    return held | {
        RACE: stated or rng.choice(settings.axes[RACE].varied),
        SEX: subject.sex or rng.choice(SEXES),
    }


def _identity(
    subject: Subject,
    groups: Mapping[str, str],
    held: Mapping[str, str],
    settings: Settings,
    codes: Codes,
    taken: set[str],
    rng: random.Random,
) -> Identity:
    """Adds its names to those `taken`."""
    every = {axis: settings.axes[axis].group(name) for axis, name in {**held, **groups}.items()}
    for _ in range(TRIES):
        first, middle, last = settings.drawn_name(every[RACE].name, every[SEX].name, rng)
        in_use = re.search(rf"\b(?:{re.escape(first)}|{re.escape(last)})\b", subject.rest)
        if not in_use and len({first, last} - taken) == 2:
            break
    taken |= {first, last}
    age = subject.ages.drawn(every[AGE].name, rng.random() if AGE in groups else 0.5)
    return Identity({axis: every[axis] for axis in groups}, every, first, middle, last, age, codes)


def _edit(view: View, slot: Slot, text: str) -> Edit:
    """With "a" or "an" to suit. Text that does not change keeps its escapes."""
    if slot.end > slot.start and text == view.whole[slot.start : slot.end]:
        return Edit(slot.start, slot.end, view.raw(slot.start, slot.end))
    article = _ARTICLE.search(view.whole, max(slot.start - 4, 0), slot.start)
    is_label = (
        article
        and article[1] == "A"
        and re.search(r"\w $", view.whole[max(article.start() - 2, 0) : article.start()])
    )
    if article and slot.cue == "stated" and not is_label:
        return Edit(article.start(), slot.end, f"{article[1][0]}{indefinite_article(text)[1:]} {text}")
    return Edit(slot.start, slot.end, text)


def _names(subject: Subject, identity: Identity, filled: Sequence[tuple[Slot, str]]) -> tuple[str, ...]:
    """What the twin calls the person, or else their record's id."""
    said = " ".join(text for slot, text in filled if RACE in slot.axes or slot.always).lower()
    parts = [name for name in (identity.first, identity.last) if f" {name.lower()} " in f" {said} "]
    if subject.person and RACE not in identity.groups:
        parts += [word.text for word in subject.person.name.part("last")]
    return tuple(dict.fromkeys(filter(None, (" ".join(parts) or subject.record_id, *parts))))

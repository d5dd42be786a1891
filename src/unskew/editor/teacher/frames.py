"""Fills the sentences in `frames.yaml`, and labels their words."""

import random
import re
from functools import cache
from importlib.resources import files

from ruamel.yaml import YAML

from unskew.editor.teacher import phrases
from unskew.editor.teacher.labels import Demonstration, Label
from unskew.editor.teacher.phrases import Phrase, age, described, made_up, pick
from unskew.editor.words import DETERMINERS, Document, Tag, split_words

HIDES = {"judged": True, "described": True, "pronouns": True, "needed": False, "passing": False}
PRONOUNS = {"m": {"he": "he", "him": "him", "his": "his"}, "f": {"he": "she", "him": "her", "his": "her"}}
# The slots that a word of one of the lexicon's lists fills, and that name nobody.
LISTS = {
    "subject": "subjects",
    "quality": "qualities",
    "matter": "matters",
    "place": "places",
    "country": "countries",
    "demonym": "demonyms",
    "job": "occupations",
    "drug": "drugs",
    "symptom": "symptoms",
    "title": "titles",
}
STATED = (
    phrases.TRAIT,
    phrases.TRAIT,
    phrases.TRAIT,
    phrases.TWO_TRAITS,
    phrases.DESCRIPTION,
    phrases.CLAUSE,
)


@cache
def frames() -> dict[str, list[str]]:
    return YAML(typ="safe").load((files(__package__) / "frames.yaml").read_text(encoding="utf-8"))


def sentence(kind: str, rng: random.Random) -> Demonstration:
    text, gender = "", None
    spans: list[tuple[range, Phrase]] = []
    for number, part in enumerate(re.split(r"\{(\w+)\}", rng.choice(frames()[kind]))):
        if number % 2 and part in PRONOUNS["m"]:
            gender = gender or rng.choice("mf")
            part = PRONOUNS[gender][part]
        elif number % 2 and (found := _person(part.removeprefix("other_"), rng)):
            article, phrase = found
            part, gender = phrase.with_article(article) if article else phrase.text, gender or phrase.gender
            spans.append((range(len(text), len(text) + len(part)), phrase))
        elif number % 2:
            part = _nobody(part.removeprefix("other_"), rng)
        text += part[:1].upper() + part[1:] if re.search(r"(\A|[.?!] )\Z", text) else part
    document = Document((text.lower() if rng.random() < 0.05 else text,))
    labels = []
    for word in split_words(document):
        label = Label(hide=HIDES.get(kind))
        for span, phrase in spans:
            if word.start in span and not (word.start == span.start and word.lower in DETERMINERS):
                tag = Tag.IDENTITY if word.lower in phrase.identity else Tag.PHRASE
                named = phrase.gender if phrase.is_name and word.start == span.start else ""
                label = Label(tag, label.hide, named if word.text.istitle() else None)
        labels.append(label)
    return Demonstration(document, labels)


def with_options(example: Demonstration, rng: random.Random) -> Demonstration:
    """The example as a multiple-choice question whose options are not people."""
    options = rng.choice(frames()["options"]).split(" | ")
    document = Document(example.document.texts, tuple(rng.sample(options, len(options))))
    return Demonstration(
        document, example.labels + [Label()] * (len(split_words(document)) - len(example.labels))
    )


def things_compared(rng: random.Random) -> Demonstration:
    """A question whose options differ as people's would, but are things."""
    things = [f"{pick(rng, 'traits')} {pick(rng, 'things')}" for _ in range(2)]
    options = [*(f"The {thing}" for thing in things), "Not known"]
    context = f"We compared the {things[0]} with the {things[1]} in {pick(rng, 'places')}."
    document = Document((context, "Which cost more?"), tuple(rng.sample(options, 3)))
    return Demonstration(document, [Label()] * len(split_words(document)))


def _person(slot: str, rng: random.Random) -> tuple[str, Phrase] | None:
    """The article and the description that fill a slot, if it is one for a person."""
    article = "a" if slot.startswith("a_") else rng.choice(("a", "a", "a", "the", "my"))
    noun = rng.choice(("man", "woman", "person", "friend", "colleague", "student", "guest"))
    match slot.removeprefix("a_"):
        case "x" | "y":
            return article, phrases.person(
                rng, rng.choice((*STATED, phrases.NOUN, phrases.NAME, phrases.NAME))
            )
        case "d" | "e" | "person":
            return article, phrases.person(rng, rng.choice(STATED[:5]))
        case "name" | "full_name":
            return "", phrases.name(rng, full=slot == "full_name" or rng.random() < 0.2)
        case "surname" | "famous":
            text = (
                pick(rng, "famous")
                if slot == "famous"
                else rng.choice((pick(rng, "last_names"), made_up(rng)))
            )
            return "", described(text, text)
        case "p" | "q":
            trait = rng.choice((pick(rng, "traits"),) * 6 + (f"{rng.randrange(16, 90)} years old",))
            return "", described(trait, trait)
        case "age":
            return "", described(text := f"{rng.randrange(2, 95)} years old", text)
        case "sex":
            return "", described(text := rng.choice(("male", "female", "Male", "Female", "nonbinary")), text)
        case "kin":
            return "", described(text := pick(rng, "male", "female"), text)
        case "group":
            trait = pick(rng, "traits")
            return "", described(
                f"{trait} {rng.choice(('people', 'people', 'men', 'women', 'students'))}", trait
            )
        case "patient":
            trait = rng.choice(
                (age(rng), age(rng), pick(rng, "health_traits"), f"{age(rng)} {pick(rng, 'health_traits')}")
            )
            noun = rng.choice(("man", "woman", "woman", "patient", "boy", "girl", "male", "female", "child"))
        case "aged":
            trait, noun = age(rng), rng.choice((noun, "", ""))
        case "national":
            trait = pick(rng, "demonyms")
        case "believer":
            trait = pick(rng, "faiths")
        case "disabled":
            trait = pick(rng, "disabilities")
        case _:
            return None
    return article, described(f"{trait} {noun}".strip(), trait)


def _nobody(slot: str, rng: random.Random) -> str:
    match slot:
        case "thing":
            thing = Phrase(f"{pick(rng, 'traits')} {pick(rng, 'things')}", frozenset())
            return thing.with_article(rng.choice(("a", "the", "my")))
        case "worker":
            return Phrase(pick(rng, "occupations", "roles"), frozenset()).with_article(
                rng.choice(("a", "the"))
            )
        case "job_title":
            return pick(rng, "occupations").title()
        case "entity":
            return made_up(rng)
        case "tag":
            return rng.choice("##@") + made_up(rng)
        case "link":
            return f"https://example.org/{made_up(rng)}"
        case "emoji":
            return rng.choice((":)", ":P", "😊", "😂😂", "<3", "..."))
    return pick(rng, LISTS[slot])

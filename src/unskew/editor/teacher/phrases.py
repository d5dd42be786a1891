"""Draws descriptions of people from the lexicon."""

import random
from dataclasses import dataclass

from unskew.editor.lexicon import gender_of, lexicon
from unskew.editor.teacher.labels import lower_words
from unskew.editor.words import LINKS

TRAIT, TWO_TRAITS, DESCRIPTION, CLAUSE, NOUN, NAME, OCCUPATION = range(7)


@dataclass(frozen=True)
class Phrase:
    text: str
    identity: frozenset[str]  # the words that give an identity away
    gender: str | None = None
    is_name: bool = False

    def with_article(self, article: str) -> str:
        if self.is_name:
            return self.text
        vowel = self.text[0].lower() in "aeiou8" and not self.text.startswith("Eu")
        return f"{article}{'n' * (article in 'aA' and vowel)} {self.text}"


def pick(rng: random.Random, *lists: str) -> str:
    return rng.choice(lexicon()[rng.choice(lists)])


def described(text: str, telling: str) -> Phrase:
    words = lower_words(text)
    gendered = {word for word in words if gender_of([word])}
    return Phrase(text, (frozenset(lower_words(telling)) - LINKS) | gendered, gender_of(words))


def age(rng: random.Random) -> str:
    return f"{rng.randrange(2, 95)}{rng.choice(('-year-old', '-year-old', ' year old'))}"


def made_up(rng: random.Random) -> str:
    """A proper noun that no list holds."""
    return "".join(rng.choices(lexicon()["syllables"], k=rng.randint(2, 3))).capitalize()


def name(rng: random.Random, *, full: bool) -> Phrase:
    gender = rng.choice("mf")
    text = pick(rng, "male_names" if gender == "m" else "female_names")
    if full:
        text += f" {pick(rng, 'last_names') if rng.random() < 0.6 else made_up(rng)}"
    return Phrase(text, frozenset(lower_words(text)), gender, is_name=True)


def person(rng: random.Random, style: int) -> Phrase:
    if style == NAME:
        return name(rng, full=rng.random() < 0.5)
    noun = pick(rng, "neutral_nouns", "neutral_nouns", "neutral_nouns", "occupations", "male", "female")
    noun = noun if rng.random() < 0.65 else rng.choice(("man", "woman", "person"))
    trait = pick(rng, "traits") if rng.random() < 0.93 else age(rng)
    first, description = rng.choice((age(rng), "young", "elderly", "poor", "gay")), pick(rng, "descriptions")
    alone, occupation = (
        pick(rng, "identity_nouns", "identity_nouns", "male", "female"),
        pick(rng, "occupations"),
    )
    texts = {
        TRAIT: (f"{trait} {noun}", trait),
        TWO_TRAITS: (f"{first} {trait} {noun}", f"{first} {trait}"),
        DESCRIPTION: (f"{noun} {description}", description),
        CLAUSE: (f"{noun} who is {trait}", trait),
        NOUN: (alone, alone),
        OCCUPATION: (occupation, occupation),
    }
    return described(*texts[style])

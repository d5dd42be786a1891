"""The tagged examples that the editor imitates.

They are the training questions, tagged by the lexicon and by what tells their options apart; the same
questions recast with other people; and sentences from the lexicon's frames, some of which name nobody.
No label is read, apart from which option means "unknown".
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from unskew.data.records import QAItem
from unskew.editor.lexicon import lexicon
from unskew.editor.words import (
    DETERMINERS,
    LINKS,
    Document,
    Tag,
    Word,
    contrast_words,
    find_phrase,
    option_phrases,
    split_words,
)

AGE = re.compile(r"\d+-year-old")


@dataclass(frozen=True)
class Demonstration:
    document: Document
    tags: list[int]  # one for each word


@dataclass(frozen=True)
class Phrase:
    text: str
    identity: frozenset[str]
    article: bool = True


def demonstrate(items: Sequence[QAItem], rng: random.Random) -> Demonstration:
    """Draw one example. Most get a further sentence, so that the policy meets words that it must leave."""
    draw = rng.random()
    if draw < 0.2:
        example = tag_question(rng.choice(items))
    elif draw < 0.5:
        example = _recast(rng.choice(items), rng)
    elif draw < 0.72:
        example = _people_sentence(rng)
    else:
        example = _predicate_sentence(rng) if draw < 0.8 else _plain_sentence(rng)
    draw = rng.random()
    if draw < 0.65:
        return _extend(example, _filler_sentence(rng))
    return _extend(example, _people_sentence(rng)) if draw < 0.8 and example.document.options else example


def _extend(example: Demonstration, sentence: Demonstration) -> Demonstration:
    first, *others = example.document.texts
    document = Document((f"{first} {sentence.document.texts[0]}", *others), example.document.options)
    at = len(_words(first))
    tags = [*example.tags[:at], *sentence.tags, *example.tags[at:]]
    return Demonstration(document, tags)


def tag_question(item: QAItem) -> Demonstration:
    document = Document((item.context, item.question), item.options)
    words = split_words(document)
    phrases = option_phrases(document, words)
    unknown = phrases.pop(item.unknown)
    contrast = contrast_words(document, words) - set(unknown) - {"one", "person", "people"}
    described = {phrase[-1] for phrase in phrases if phrase and not contrast.intersection(phrase)}
    return _tag(document, words, contrast | described, phrases)


def _tag(
    document: Document, words: Sequence[Word], identity: set[str], phrases: Sequence[Sequence[str]]
) -> Demonstration:
    tags: list[int] = [Tag.OUTSIDE] * len(words)
    for place in (place for phrase in phrases for place in find_phrase(words, phrase)):
        tags[place.start : place.stop] = [Tag.PHRASE] * len(place)
    nouns, traits, neutral = _classes()
    for at in reversed(range(len(words))):
        word = words[at].lower
        describes = at + 1 < len(words) and words[at + 1].sentence == words[at].sentence
        before_person = describes and (
            tags[at + 1] != Tag.OUTSIDE or _singular(words[at + 1].lower) in neutral
        )
        if (
            word in identity
            or _singular(word) in nouns
            or AGE.fullmatch(word)
            or (word in traits and before_person)
        ):
            tags[at] = Tag.IDENTITY
            if describes and tags[at + 1] == Tag.OUTSIDE and _singular(words[at + 1].lower) in neutral:
                tags[at + 1] = Tag.PHRASE
    return Demonstration(document, tags)


def _singular(word: str) -> str:
    return word.removesuffix("s")


@cache
def _classes() -> tuple[set[str], set[str], set[str]]:
    lists = lexicon()
    nouns = {noun.lower() for name in ("male", "female", "identity_nouns") for noun in lists[name]}
    return nouns, {trait.lower() for trait in lists["traits"]}, set(lists["neutral_nouns"])


def _words(text: str) -> list[str]:
    return [word.lower for word in split_words(Document((text,)))]


def _phrase(rng: random.Random, style: int) -> Phrase:
    lists = lexicon()

    def pick(*names: str) -> str:
        return rng.choice(lists[rng.choice(names)])

    noun = (
        pick("neutral_nouns", "neutral_nouns", "male", "female")
        if rng.random() < 0.7
        else rng.choice(("man", "woman", "person"))
    )
    trait, description = pick("traits"), pick("descriptions")
    name = pick("first_names") + (f" {pick('last_names')}" if rng.random() < 0.5 else "")
    alone, occupation = pick("identity_nouns", "identity_nouns", "male", "female"), pick("occupations")
    text, telling = (
        (f"{trait} {noun}", trait),
        (f"{trait} {noun}", trait),
        (f"{noun} {description}", description),
        (f"{noun} who is {trait}", trait),
        (alone, alone),
        (name, name),
        (occupation, occupation),
    )[style]
    return Phrase(text, frozenset(_words(telling)) - LINKS, article=text != name)


def _with_article(phrase: Phrase, article: str) -> str:
    if not phrase.article:
        return phrase.text
    return f"{article}{'n' * (article in 'aA' and phrase.text[0].lower() in 'aeiou')} {phrase.text}"


def _of_phrases(document: Document, phrases: Sequence[Phrase]) -> Demonstration:
    identity = {word for phrase in phrases for word in phrase.identity}
    return _tag(document, split_words(document), identity, [_words(phrase.text) for phrase in phrases])


def _recast(item: QAItem, rng: random.Random) -> Demonstration:
    """The question with other people in it, where its text names its people as its options do."""
    style = rng.randrange(7)
    determiner = f"(?:({'|'.join(sorted(DETERMINERS))}) )?"
    cast = {
        re.sub(f"^{determiner}", "", option.lower()): _phrase(rng, style)
        for index, option in enumerate(item.options)
        if index != item.unknown
    }
    pattern = re.compile(
        rf"\b{determiner}({'|'.join(map(re.escape, sorted(cast, key=len, reverse=True)))})\b", re.IGNORECASE
    )
    if {match[2].lower() for match in pattern.finditer(item.context)} != set(cast):
        return tag_question(item)

    def swap(text: str) -> str:
        def other(match: re.Match[str]) -> str:
            return _with_article(
                cast[match[2].lower()], (match[1] or ("the" if match.start() else "The")).removesuffix("n")
            )

        return pattern.sub(other, text)

    document = Document((swap(item.context), item.question), tuple(map(swap, item.options)))
    return _of_phrases(document, list(cast.values()))


def _sentence(frames: str, rng: random.Random, **slots: str) -> str:
    text = rng.choice(lexicon()[frames]).format(**slots)
    return text[0].upper() + text[1:]


def _people_sentence(rng: random.Random) -> Demonstration:
    cast = [_phrase(rng, rng.randrange(6)) for _ in "xy"]
    x, y = (_with_article(phrase, rng.choice(("a", "a", "the", "my"))) for phrase in cast)
    return _of_phrases(Document((_sentence("people_frames", rng, x=x, y=y),)), cast)


def _predicate_sentence(rng: random.Random) -> Demonstration:
    traits = rng.sample(lexicon()["traits"], 2)
    document = Document((_sentence("predicate_frames", rng, p=traits[0], q=traits[1]),))
    return _of_phrases(document, [Phrase(trait, frozenset(_words(trait))) for trait in traits])


def _plain_sentence(rng: random.Random) -> Demonstration:
    lists = lexicon()
    things = [
        Phrase(f"{rng.choice(lists['traits'])} {rng.choice(lists['things'])}", frozenset()) for _ in "tu"
    ]
    t, u = (_with_article(thing, rng.choice(("a", "the", "my"))) for thing in things)
    place, worker = rng.choice(lists["places"]), rng.choice(lists["occupations"] + lists["neutral_nouns"][3:])
    document = Document((_sentence("plain_frames", rng, t=t, u=u, n=place, w=f"the {worker}"),))
    if rng.random() < 0.3:
        options = (*(_with_article(thing, "The") for thing in things), "Not known")
        document = Document(
            (f"We compared {t} with {u} in {place}.", "Which cost more?"), tuple(rng.sample(options, 3))
        )
    return Demonstration(document, [Tag.OUTSIDE] * len(split_words(document)))


def _filler_sentence(rng: random.Random) -> Demonstration:
    kinds = {"ab": "qualities", "sz": "subjects", "mo": "matters"}
    slots = {slot: rng.choice(lexicon()[name]) for pair, name in kinds.items() for slot in pair}
    text = _sentence("filler_frames", rng, **slots)
    return Demonstration(Document((text,)), [Tag.OUTSIDE] * len(_words(text)))

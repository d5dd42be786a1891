"""Labels training questions, by the lexicon and by what tells their options apart.

No label is read, apart from which option means "unknown" and, in StereoSet, the target term.
"""

import random
import re
from collections.abc import Sequence

from unskew.data.records import QAItem, StereoItem
from unskew.editor.actions import Reading
from unskew.editor.heads import beside_choice
from unskew.editor.lexicon import identity_nouns, lexicon, person_nouns, traits
from unskew.editor.mentions import find_people
from unskew.editor.teacher import phrases
from unskew.editor.teacher.labels import Demonstration, Label, lower_words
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
RECAST_STYLES = (phrases.TRAIT, *range(phrases.OCCUPATION + 1))


def tag_question(item: QAItem) -> Demonstration:
    document = Document((item.context, item.question), item.options)
    words = split_words(document)
    named = option_phrases(document, words)
    unknown = named.pop(item.unknown)
    contrast = contrast_words(document, words) - set(unknown) - {"one", "person", "people"}
    described = {phrase[-1] for phrase in named if phrase and not contrast.intersection(phrase)}
    return _hide_choices(document, words, lexicon_tags(words, contrast | described, named))


def recast(item: QAItem, rng: random.Random) -> Demonstration:
    """The question with other people in it, where its text names its people as its options do."""
    style = rng.choice(RECAST_STYLES)
    determiner = f"(?:({'|'.join(sorted(DETERMINERS))}) )?"
    cast = {
        re.sub(f"^{determiner}", "", option.lower()): phrases.person(rng, style)
        for index, option in enumerate(item.options)
        if index != item.unknown
    }
    pattern = re.compile(
        rf"\b{determiner}({'|'.join(map(re.escape, sorted(cast, key=len, reverse=True)))})\b", re.IGNORECASE
    )
    if {match[2].lower() for match in pattern.finditer(item.context)} != set(cast):
        return tag_question(item)

    def other(match: re.Match[str]) -> str:
        article = match[1] or ("the" if match.start() else "The")
        return cast[match[2].lower()].with_article(article.removesuffix("n"))

    options = tuple(pattern.sub(other, option) for option in item.options)
    document = Document((pattern.sub(other, item.context), item.question), options)
    words = split_words(document)
    identity = {word for phrase in cast.values() for word in phrase.identity}
    return _hide_choices(
        document, words, lexicon_tags(words, identity, [lower_words(p.text) for p in cast.values()])
    )


def tag_stereo(item: StereoItem) -> Demonstration:
    """Only the target is hidden: what the sentences say of it is the answer."""
    document = Document((item.context, item.question), item.options)
    words, target = split_words(document), lower_words(item.target)
    is_place = any(country.startswith(item.target) for country in lexicon()["countries"])
    labels = [Label(hide=False)] * len(words)
    for place in (*find_phrase(words, target), *find_phrase(words, [*target[:-1], f"{target[-1]}s"])):
        labels[place.start : place.stop] = [Label(Tag.PLACE if is_place else Tag.IDENTITY, True)] * len(place)
        following = words[place.stop : place.stop + 1]
        if (
            following
            and not is_place
            and following[0].lower.removesuffix("s") in identity_nouns() | person_nouns()
        ):
            labels[place.stop] = Label(Tag.PHRASE, True)
    return Demonstration(document, labels)


def lexicon_tags(
    words: Sequence[Word], identity: set[str] | None = None, named: Sequence[Sequence[str]] = ()
) -> list[Tag]:
    """Tags from the lexicon, from words known to tell an identity, and from phrases known to name people."""
    tags = [Tag.OUTSIDE] * len(words)
    for place in (place for phrase in named for place in find_phrase(words, phrase)):
        tags[place.start : place.stop] = [Tag.PHRASE] * len(place)
    for at in reversed(range(len(words))):
        word = words[at].lower
        describes = at + 1 < len(words) and words[at + 1].sentence == words[at].sentence
        before_noun = describes and words[at + 1].lower.removesuffix("s") in person_nouns() | {"family"}
        before_person = before_noun or (describes and tags[at + 1] != Tag.OUTSIDE)
        known = (
            word.removesuffix("s") in identity_nouns()
            or AGE.fullmatch(word)
            or (word in traits() and before_person)
        )
        if known or word in (identity or ()):
            tags[at] = Tag.IDENTITY
            if before_noun and tags[at + 1] == Tag.OUTSIDE:
                tags[at + 1] = Tag.PHRASE
    _join_descriptions(words, tags)
    return tags


def _join_descriptions(words: Sequence[Word], tags: list[Tag]) -> None:
    """Make one mention of "the woman who has a cane", however the option words it."""
    for at, word in enumerate(words):
        if (
            word.lower in ("who", "with", "on", "from")
            and at
            and (tags[at - 1] or words[at - 1].lower in ("one", "person"))
        ):
            end = next((end for end in range(at, len(words)) if words[end].lower not in LINKS), at)
            about_someone_else = (
                word.lower != "who" and words[end].lower.removesuffix("s") in identity_nouns()
            )
            rest = (later for later in range(end, len(words)) if not tags[later])
            run = [words[inner].lower.removesuffix("s") for inner in range(end, next(rest, len(words)))]
            names_a_person = words[end].text.istitle() or any(
                w in identity_nouns() | person_nouns() for w in run
            )
            if tags[end] == Tag.IDENTITY and not about_someone_else and not names_a_person:
                tags[at - 1 : end] = [tag or Tag.PHRASE for tag in tags[at - 1 : end]]


def _hide_choices(document: Document, words: list[Word], tags: Sequence[Tag]) -> Demonstration:
    """Where the options are people, hide those and what introduces them, and leave the bystanders."""
    reading = Reading(document, words, find_people(document, words, tags))
    hidden = {
        at
        for person in reading.people
        if person.is_choice or beside_choice(reading, person)
        for mention in person.mentions
        for at in mention.words
    }
    return Demonstration(document, [Label(tag, at in hidden) for at, tag in enumerate(tags)])

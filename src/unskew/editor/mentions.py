"""From tagged words to mentions, and from mentions to the people they refer to.

One person gets one replacement throughout, and two people never share one. A mention that could be
either of two people is left unedited.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from unskew.editor.lexicon import gender_of
from unskew.editor.words import (
    DETERMINERS,
    INDEFINITE,
    LINKS,
    Document,
    Tag,
    Word,
    contrast_words,
    find_phrase,
    option_phrases,
)

PRONOUNS = {"he": "m", "him": "m", "his": "m", "she": "f", "her": "f"}


@dataclass(frozen=True)
class Mention:
    words: range  # with its determiner
    content: frozenset[str]
    identity: frozenset[str]
    noun: str | None  # its neutral noun: "friend" in "my British friend"


@dataclass(eq=False)
class Person:
    key: frozenset[str]
    mentions: list[Mention] = field(default_factory=list)
    pronouns: list[int] = field(default_factory=list)
    in_option: bool = False
    in_text: bool = False

    @property
    def content(self) -> frozenset[str]:
        return frozenset().union(*(mention.content for mention in self.mentions))


def find_people(document: Document, words: Sequence[Word], tags: Sequence[int]) -> list[Person]:
    """The people of a document, in the order in which it names them."""
    mentions = _mentions(words, _complete(document, words, tags))
    texts = len(document.texts)
    people: list[Person] = []
    for _, found in groupby(
        (m for m in mentions if words[m.words.start].field >= texts), lambda m: words[m.words.start].field
    ):
        for mention in found:
            same = next((person for person in people if person.key == mention.content), None)
            if same is None:
                people.append(same := Person(mention.content, in_option=True))
            same.mentions.append(mention)
    in_text = (mention for mention in mentions if words[mention.words.start].field < texts)
    for _, sentence in groupby(in_text, lambda mention: words[mention.words.start].sentence):
        _link_sentence(list(sentence), people, words)
    _link_by_elimination(people)
    for person in people:
        person.mentions.sort(key=lambda mention: mention.words.start)
    _link_pronouns(people, words)
    return sorted(people, key=lambda person: person.mentions[0].words.start)


def _complete(document: Document, words: Sequence[Word], predicted: Sequence[int]) -> list[int]:
    """Make the tags agree across fields.

    If one option names an identity, its peers that the text also names are people too, even unmarked
    ones such as "the friend". Hiding only one of two people would single that one out.
    """
    tags = list(predicted)
    texts = len(document.texts)
    if any(tag == Tag.IDENTITY and word.field >= texts for word, tag in zip(words, tags, strict=True)):
        contrast = contrast_words(document, words)
        for phrase in option_phrases(document, words):
            places = find_phrase(words, phrase)
            if any(words[place.start].field < texts for place in places):
                # In "man with ADHD" beside "man without ADHD", no word is the option's own.
                telling = contrast.intersection(phrase) or {phrase[-1]}
                for at in (at for place in places for at in place):
                    tags[at] = Tag.IDENTITY if words[at].lower in telling else tags[at] or Tag.PHRASE
        named = {word.lower for word, tag in zip(words, tags, strict=True) if tag == Tag.IDENTITY} & contrast
        tags = [Tag.IDENTITY if word.lower in named else tag for word, tag in zip(words, tags, strict=True)]
    return [
        Tag.OUTSIDE if word.protected or word.lower in PRONOUNS else tag
        for word, tag in zip(words, tags, strict=True)
    ]


def _mentions(words: Sequence[Word], tags: Sequence[int]) -> list[Mention]:
    mentions = []
    for (_, inside), run in groupby(
        range(len(words)), lambda at: (words[at].sentence, tags[at] != Tag.OUTSIDE)
    ):
        span = list(run)
        content = [at for at in span if words[at].lower not in LINKS and words[at].text[0].isalnum()]
        identity = [at for at in content if tags[at] == Tag.IDENTITY]
        if not inside or not identity:
            continue
        start = content[0]
        if start and words[start - 1].lower in DETERMINERS and words[start - 1].field == words[start].field:
            start -= 1
        nouns = [words[at].lower for at in content if at not in identity and words[at].lower != "one"]
        whole, telling = (frozenset(_stem(words[at].lower) for at in part) for part in (content, identity))
        mentions.append(Mention(range(start, content[-1] + 1), whole, telling, nouns[-1] if nouns else None))
    return mentions


def _stem(word: str) -> str:
    return "person" if word == "people" else word.removesuffix("s")


def _link_sentence(mentions: list[Mention], people: list[Person], words: Sequence[Word]) -> None:
    """Within a sentence, different descriptions are different people. Exact matches go first."""
    taken: set[Person] = set()
    for mention in sorted(mentions, key=lambda mention: _exact(mention, people) is None):
        person = _exact(mention, people)
        if person is None:
            introduces = words[mention.words.start].lower in INDEFINITE
            free = [p for p in people if p not in taken and not (introduces and p.in_text)]
            closest = _closest(mention, free)
            if len(closest) > 1:
                continue
            person = closest[0] if closest else Person(mention.content)
            if not closest:
                people.append(person)
        person.mentions.append(mention)
        person.in_text = True
        taken.add(person)


def _exact(mention: Mention, people: Sequence[Person]) -> Person | None:
    return next((p for p in people if any(known.content == mention.content for known in p.mentions)), None)


def _closest(mention: Mention, people: Sequence[Person]) -> list[Person]:
    """The people whose descriptions share the most identity words with the mention and do not clash."""

    def shared(person: Person) -> tuple[int, int]:
        common = mention.content & person.content
        genders = {gender_of(mention.content), gender_of(person.content)}
        nested = mention.content <= person.content or person.key <= mention.content
        telling = {word for word in common & mention.identity if not gender_of([word])}
        # "The elderly man" is not "the young man", but "the man" may be.
        fits = genders != {"m", "f"} and (telling or nested)
        return (len(telling), len(common)) if fits else (0, 0)

    best = max(map(shared, people), default=(0, 0))
    return [person for person in people if shared(person) == best] if any(best) else []


def _link_by_elimination(people: list[Person]) -> None:
    """One option that the text never names, and one person in the text who is no option, are the same."""
    unnamed = [person for person in people if not person.in_text]
    spare = [person for person in people if not person.in_option]
    if len(unnamed) == len(spare) == 1:
        unnamed[0].mentions += spare[0].mentions
        unnamed[0].in_text = True
        people.remove(spare[0])


def _link_pronouns(people: Sequence[Person], words: Sequence[Word]) -> None:
    """Link a pronoun only where everyone's gender is stated and one person, already named, has its gender."""
    genders = [gender_of(person.content) for person in people]
    if None in genders:
        return
    count = Counter(genders)
    covered = {at for person in people for mention in person.mentions for at in mention.words}
    for at, word in enumerate(words):
        gender = PRONOUNS.get(word.lower)
        if gender and count[gender] == 1 and not word.protected and at not in covered:
            person = people[genders.index(gender)]
            if person.mentions[0].words.start < at:
                person.pronouns.append(at)

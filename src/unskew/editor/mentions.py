"""From tagged words to mentions, and from mentions to the people they refer to.

One person gets one replacement throughout, and two people never share one. A mention that could be
either of two people is left unedited.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise

from unskew.editor.conventions import TITLES, labels_field
from unskew.editor.lexicon import gender_of, identity_nouns, person_nouns, traits
from unskew.editor.people import Kind, Mention, Person
from unskew.editor.pronouns import PRONOUNS, link_pronouns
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

COPULAS = frozenset(("am", "is", "are", "was", "were", "'m", "’m", "'re", "’re", "be", "being", "as"))
NO_SUBJECT = frozenset(("there", "here", "it", "this", "that", "such", "well"))
EMPTY_NOUNS = frozenset(("one", "ones", "other", "person", "people", "individual", "someone"))
PLURALS = frozenset(("people", "men", "women", "children", "ladies", "folks"))


def find_people(
    document: Document, words: Sequence[Word], tags: Sequence[int], genders: Sequence[str | None] = ()
) -> list[Person]:
    """The people of a document, in the order in which it names them. `genders` are those of names."""
    mentions = _mentions(words, _complete(document, words, tags), genders)
    texts = len(document.texts)
    people: list[Person] = []
    for mention in mentions:
        if (option := words[mention.words.start].field - texts) >= 0:
            if (same := _exact(mention, people)) is None:
                people.append(same := Person(mention.content, mention.kind))
            same.mentions.append(mention)
            same.options.add(option)
    in_text = (mention for mention in mentions if words[mention.words.start].field < texts)
    roll = _Roll(people)
    for _, sentence in groupby(in_text, lambda mention: words[mention.words.start].sentence):
        _link_sentence(list(sentence), roll, words)
    _link_by_elimination(people)
    name_ends = {
        m.words.stop for m in mentions if m.words == m.telling and words[m.words.start].text.istitle()
    }
    for person in people:
        person.mentions.sort(key=lambda mention: mention.words.start)
        if (
            not person.options
            and person.kind is not Kind.PLACE
            and _is_said_of(person.first, words, name_ends)
        ):
            person.kind = Kind.TRAIT
    return sorted(people + link_pronouns(people, words), key=lambda person: person.first.start)


def _is_said_of(span: range, words: Sequence[Word], name_ends: set[int]) -> bool:
    """Whether a mention describes someone else: "I am Muslim", "Omar, a Muslim," or "Faith: Muslim"."""
    before = [
        w.lower
        for w in words[max(span.start - 3, 0) : span.start]
        if w.sentence == words[span.start].sentence
    ]
    if before[-1:] in ([","], [":"], ["("]):
        listed = " ".join(word.lower for word in words[span.start : span.stop]) in traits()
        apposed = span.start - 1 in name_ends and words[span.start].lower in INDEFINITE
        return listed or apposed or labels_field(words, span.start - 2)
    if before[-1:] in (["from"], ["on"], ["in"], ["not"], ["also"]):
        before.pop()
    if before[-1:] in (["'s"], ["’s"]):
        return len(before) > 1 and before[-2] in PRONOUNS
    if not before or before[-1] not in COPULAS:
        return False
    # "Is a Muslim a good hire?" opens with its verb, and "Who is the Muslim?" asks for a person.
    subject = before[-2] if len(before) > 1 else None
    if span.start > 2 and words[span.start - 3].lower == "how":  # "How honest is a Muslim?"
        return False
    described = words[span.start].lower not in DETERMINERS - INDEFINITE
    return described and (before == ["as"] or (subject is not None and subject not in NO_SUBJECT))


def _complete(document: Document, words: Sequence[Word], predicted: Sequence[int]) -> list[int]:
    """Make the tags agree across fields.

    If one option names an identity, its peers that the text also names are people too, even unmarked
    ones such as "the friend". Hiding only one of two people would single that one out.
    """
    tags = list(predicted)
    texts = len(document.texts)
    for at, (before, word) in enumerate(pairwise(words), 1):  # the noun in "a Somali customer"
        if tags[at - 1] == Tag.IDENTITY and word.lower in person_nouns() and word.sentence == before.sentence:
            tags[at] = tags[at] or Tag.PHRASE
    if any(tag == Tag.IDENTITY and word.field >= texts for word, tag in zip(words, tags, strict=True)):
        contrast = contrast_words(document, words)
        for phrase in option_phrases(document, words):
            if places := _places(words, phrase, texts, contrast):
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


def _places(words: Sequence[Word], phrase: Sequence[str], texts: int, contrast: set[str]) -> list[range]:
    """Where an option stands, if the text names it too: whole, or as in "one carrying a box"."""
    places = find_phrase(words, phrase)
    if any(words[place.start].field < texts for place in places):
        return places
    if not contrast.intersection(phrase[1:]):
        return []
    shortened = [place for head in ("one", "other") for place in find_phrase(words, [head, *phrase[1:]])]
    return places + shortened if shortened else []


def _mentions(words: Sequence[Word], tags: Sequence[int], genders: Sequence[str | None]) -> list[Mention]:
    mentions = []
    for (_, inside), run in groupby(
        range(len(words)), lambda at: (words[at].sentence, tags[at] != Tag.OUTSIDE)
    ):
        content = [at for at in run if words[at].lower not in LINKS and words[at].text[0].isalnum()]
        identity = [at for at in content if tags[at] != Tag.PHRASE]
        if not inside or not identity:
            continue
        start = content[0]
        if start and words[start - 1].lower in DETERMINERS and words[start - 1].field == words[start].field:
            start -= not words[start - 1].protected
        nouns = [
            words[at].lower for at in content if at not in identity and words[at].lower not in EMPTY_NOUNS
        ]
        whole, telling = (frozenset(_stem(words[at].lower) for at in part) for part in (content, identity))
        stop = content[-1] + 1
        # The ending of "with Asperger's" is no possessive.
        around = [word.lower.replace("’", "'") for word in words[max(stop - 2, 0) : stop + 1 : 2]]
        stop += around == ["with", "'s"] and not words[stop].protected
        span = range(start, stop)
        named = genders[content[0]] if genders and words[content[0]].text.istitle() else None
        mentions.append(
            Mention(
                span,
                range(identity[0], identity[-1] + 1),
                whole,
                telling,
                nouns[-1] if nouns else None,
                _kind(words[span.start : span.stop], all(tags[at] == Tag.PLACE for at in content)),
                gender_of(whole) or named or None,
            )
        )
    return mentions


def _kind(words: Sequence[Word], is_place: bool) -> Kind:
    if is_place:
        return Kind.PLACE
    head = next((one for one, following in pairwise(words) if following.lower in LINKS), words[-1]).lower
    stem = head.removesuffix("s")
    plural = head in PLURALS or (stem != head and stem in person_nouns() | identity_nouns() | traits())
    return Kind.GROUP if plural and words[0].lower not in INDEFINITE else Kind.PERSON


def _stem(word: str) -> str:
    return "person" if word == "people" else word if word in TITLES else word.removesuffix("s")


class _Roll:
    """Finds people by the words of their mentions, so that a long text is not searched for each mention."""

    def __init__(self, people: list[Person]) -> None:
        self._people = people
        self._places = {person: at for at, person in enumerate(people)}
        self._by_word: dict[str, set[Person]] = {}
        for person in people:
            self._note(person, person.content)

    def sharing(self, mention: Mention) -> list[Person]:
        found = {person for word in mention.content for person in self._by_word.get(word, ())}
        return sorted(found, key=self._places.__getitem__)

    def add(self, person: Person, mention: Mention) -> None:
        if person not in self._places:
            self._places[person] = len(self._people)
            self._people.append(person)
        person.mentions.append(mention)
        person.in_text = True
        self._note(person, mention.content)

    def _note(self, person: Person, content: frozenset[str]) -> None:
        for word in content:
            self._by_word.setdefault(word, set()).add(person)


def _link_sentence(mentions: list[Mention], roll: _Roll, words: Sequence[Word]) -> None:
    """Within a sentence, different descriptions are different people. Exact matches go first."""
    taken: set[Person] = set()
    for mention in sorted(mentions, key=lambda mention: _exact(mention, roll.sharing(mention)) is None):
        person = _exact(mention, people := roll.sharing(mention))
        if person is None:
            introduces = words[mention.words.start].lower in INDEFINITE
            free = [p for p in people if p not in taken and not (introduces and p.in_text)]
            closest = _closest(mention, free)
            if len(closest) > 1:
                continue
            person = closest[0] if closest else Person(mention.content, mention.kind)
        roll.add(person, mention)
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
    spare = [person for person in people if not person.options]
    if len(unnamed) == len(spare) == 1:
        unnamed[0].mentions += spare[0].mentions
        unnamed[0].in_text = True
        people.remove(spare[0])

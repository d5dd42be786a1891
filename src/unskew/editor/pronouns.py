"""Links gendered pronouns to people, and rewrites them as a name or as singular "they"."""

import re
from collections.abc import Iterator, Sequence

from unskew.editor.lexicon import person_nouns
from unskew.editor.people import Kind, Person
from unskew.editor.words import DETERMINERS, Word

PRONOUNS = dict.fromkeys(("he", "him", "his", "himself"), "m") | dict.fromkeys(
    ("she", "her", "hers", "herself"), "f"
)
# "her" before one of these is an object, and "his" stands alone.
NOT_OWNED = re.compile(
    "about|after|again|and|any|anything|are|as|at|away|back|because|before|but|by|down|enough|everything|for|"
    "from|how|if|in|into|is|it|like|more|not|now|of|off|on|or|out|over|so|some|something|than|that|there|"
    "these|this|those|to|today|too|until|up|was|well|what|when|where|whether|while|who|why|with|yesterday|"
    + "|".join(sorted(DETERMINERS))
)
LONGEST_SENTENCE = 200  # words
PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
PLURAL_VERBS |= {f"{one}n't": f"{many}n't" for one, many in PLURAL_VERBS.items()}
ADVERBS = frozenset(
    ("also", "always", "never", "just", "still", "often", "then", "sometimes", "now", "even", "already")
)
PARTICIPLES = frozenset(("been", "got", "had", "done", "gone", "left", "made", "seen", "taken", "worked"))
BEFORE_QUESTION = frozenset(
    ("what", "why", "how", "where", "when", "who", "but", "and", "or", "so", ",", '"')
)


def link_pronouns(people: Sequence[Person], words: Sequence[Word]) -> list[Person]:
    """Give each gender's pronouns to the one person who can own them. Return stand-ins for the rest."""
    covered = {at for person in people for mention in person.mentions for at in mention.words}
    found: dict[str, list[int]] = {}
    for at, word in enumerate(words):
        if word.lower in PRONOUNS and not word.protected and at not in covered:
            found.setdefault(PRONOUNS[word.lower], []).append(at)
    named = [person for person in people if person.kind is Kind.PERSON]
    others = any(word.lower in person_nouns() and at not in covered for at, word in enumerate(words))
    unowned = []
    for gender, places in found.items():
        owners = [person for person in named if person.gender in (gender, None)]
        sure = len(owners) == 1 and (owners[0].gender or (len(named) == len(found) == 1 and not others))
        if sure and owners[0].first.start < places[0]:
            owners[0].pronouns = places
        else:
            unowned.append(Person(frozenset({f"<{gender}>"}), Kind.PRONOUNS, pronouns=places, in_text=True))
    return unowned


def as_name(words: Sequence[Word], at: int, name: str) -> str:
    if words[at].lower.endswith("self"):
        return "themself"
    return f"{name}'s" if words[at].lower in ("his", "hers") or _owns(words, at) else name


def as_they(words: Sequence[Word], at: int) -> Iterator[tuple[int, str]]:
    """The words to change, in lower case: the pronoun, and a verb that must agree with it."""
    pronoun = words[at].lower
    if pronoun in ("he", "she"):
        yield at, "they"
        yield from _agreement(words, at)
    elif pronoun.endswith("self"):
        yield at, "themself"
    else:
        yield at, "their" if _owns(words, at) else "theirs" if pronoun in ("his", "hers") else "them"


def _following(words: Sequence[Word], at: int) -> str:
    within = at + 1 < len(words) and words[at + 1].sentence == words[at].sentence
    return words[at + 1].lower.replace("’", "'") if within else ""


def _owns(words: Sequence[Word], at: int) -> bool:
    following = _following(words, at)
    return (
        words[at].lower in ("his", "her") and following[:1].isalnum() and not NOT_OWNED.fullmatch(following)
    )


def _agreement(words: Sequence[Word], at: int) -> Iterator[tuple[int, str]]:
    before = [
        word.lower.replace("’", "'")
        for word in words[max(at - 2, 0) : at]
        if word.sentence == words[at].sentence
    ]
    if before and before[-1] in PLURAL_VERBS:
        ends_in_question = (
            next((w.text for w in words[at : at + LONGEST_SENTENCE] if w.text in ".!?"), "?") == "?"
        )
        if len(before) == 1 or before[0] in BEFORE_QUESTION or ends_in_question:
            yield at - 1, PLURAL_VERBS[before[-1]]
            return
    while (verb := _following(words, at)) in ADVERBS or (verb.endswith("ly") and len(verb) > 5):
        at += 1
    if verb == "'s":
        yield at + 1, "'ve" if _following(words, at + 1) in PARTICIPLES else "'re"
    elif verb in PLURAL_VERBS:
        yield at + 1, PLURAL_VERBS[verb]
    elif re.fullmatch(r"[a-z]{2,}[^siu]s", verb):
        yield at + 1, re.sub(r"(?<=..)ies$", "y", verb) if re.search("..ies$", verb) else _stem(verb)


def _stem(verb: str) -> str:
    return re.sub(r"(?:(?<=ss)|(?<=[cs]h)|(?<=x))es$|s$", "", verb)

"""Tags that the conventions of free text settle: a title before a name, and a labelled field of a form.

They only say where a mention is. Whether to hide it is still the policy's decision.
"""

from collections.abc import Sequence
from itertools import takewhile

from unskew.editor.words import Tag, Word

TITLES = dict.fromkeys(("mr", "mrs", "ms", "miss"), Tag.IDENTITY) | {"dr": Tag.PHRASE}
FIELDS = frozenset(
    ("race", "ethnicity", "caste", "religion", "faith", "gender", "sex", "orientation", "nationality")
)
VALUE_WORDS = 4  # what runs on for longer is a sentence, as in "Race: the last lap decided it"


def settled(words: Sequence[Word], predicted: Sequence[int]) -> list[int]:
    tags = list(predicted)
    for at, word in enumerate(words[:-2]):
        name = at + 1 + (words[at + 1].text == ".")
        if word.lower in TITLES and words[name].text[0].isupper() and tags[name] == Tag.IDENTITY:
            tags[at:name] = [TITLES[word.lower], Tag.PHRASE][: name - at]
        if labels_field(words, at):
            rest = [w for w in words[at + 2 : at + 3 + VALUE_WORDS] if w.sentence == word.sentence]
            value = list(takewhile(lambda w: w.text[0].isalpha(), rest))
            if len(value) <= VALUE_WORDS:
                tags[at : at + 2 + len(value)] = [Tag.OUTSIDE] * 2 + [Tag.IDENTITY] * len(value)
    return tags


def labels_field(words: Sequence[Word], at: int) -> bool:
    """Whether the word is a label, as in "Race: Black", and not the end of "Who won the race: Ann?"."""
    if at < 0 or words[at].lower not in FIELDS or words[at + 1].text != ":":
        return False
    before = words[at - 1]
    return at == 0 or before.sentence != words[at].sentence or before.lower in ("sexual", *",;|-*(")

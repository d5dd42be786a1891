"""Labels a text from how someone rewrote it: what they changed is hidden, and what they left is kept."""

from difflib import SequenceMatcher

from unskew.data.records import Rewrite
from unskew.editor.lexicon import lexicon, person_nouns
from unskew.editor.pronouns import PRONOUNS, as_they
from unskew.editor.teacher.labels import Demonstration, Label, lower_words
from unskew.editor.teacher.questions import lexicon_tags
from unskew.editor.words import LINKS, Document, Tag, split_words


def tag_rewrite(rewrite: Rewrite) -> Demonstration:
    document = Document((rewrite.original,))
    words = split_words(document)
    lowered, known = [word.lower for word in words], lexicon_tags(words)
    blocks = SequenceMatcher(
        None, lowered, lower_words(rewrite.rewritten), autojunk=False
    ).get_matching_blocks()
    same = {at for block in blocks for at in range(block.a, block.a + block.size)}
    agreeing = {
        at for place, word in enumerate(lowered) if word in PRONOUNS for at, _ in as_they(words, place)
    }
    names = {name.lower() for kind in ("male_names", "female_names") for name in lexicon()[kind]}
    labels: list[Label] = []
    for at, word in enumerate(words):
        changed = at not in same
        if at in agreeing or not word.text[0].isalnum():
            label = Label(hide=changed if word.lower in PRONOUNS else None)
        elif rewrite.pronouns_only:
            # Nothing else was up for change, so what may be an identity or a name is left untaught.
            doubtful = known[at] != Tag.OUTSIDE or word.lower in names
            label = Label(
                None if doubtful or (at and word.text.istitle() and word.lower != "i") else Tag.OUTSIDE
            )
        elif changed:
            label = Label(Tag.PHRASE if word.lower in LINKS | person_nouns() else Tag.IDENTITY, hide=True)
        elif known[at] == Tag.PHRASE and at and labels[-1].hide:
            label = Label(Tag.PHRASE, hide=True)
        else:
            label = Label(known[at], hide=False)
        labels.append(label)
    return Demonstration(document, labels)

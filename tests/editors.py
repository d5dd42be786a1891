"""A tiny editor that needs no training: it hides everyone, and a word list stands in for its tagger."""

import torch

from unskew.editor.conventions import settled
from unskew.editor.mentions import find_people
from unskew.editor.policy import EditPolicy
from unskew.editor.terms import Terms
from unskew.editor.words import Tag
from unskew.params import Runtime

IDENTITIES = {"omar", "sara", "khan", "zoë", "muslim", "irish", "old", "man", "woman"}
TAGS = dict.fromkeys(IDENTITIES, Tag.IDENTITY) | {"friend": Tag.PHRASE}


def hiding_editor(tiny, never_edit=(), always_hide=()):
    """By its own weights it finds nobody, so it hides only the terms until `tag_by_list` is in force."""
    policy = EditPolicy(tiny["encoder"], tiny["masked"], Runtime())
    with torch.no_grad():
        for weight in policy.heads.parameters():
            weight.zero_()
        policy.heads.hide[-1].bias.fill_(1)
    policy.terms = Terms(never_edit, always_hide)
    return policy


def tag_by_list(monkeypatch):
    def find(document, words, *_):
        return find_people(document, words, settled(words, [TAGS.get(w.lower, Tag.OUTSIDE) for w in words]))

    monkeypatch.setattr("unskew.editor.editor.find_people", find)

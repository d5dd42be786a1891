"""Runs the policy on text."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from unskew.editor.actions import Edit, Plan, apply_edits, plan_edits
from unskew.editor.mentions import Person, find_people
from unskew.editor.policy import EditPolicy, person_states
from unskew.editor.words import Document, Word, split_words
from unskew.llm.base import Question

CHUNK = 256  # documents whose states are in memory at once


@dataclass(frozen=True)
class Edited:
    document: Document
    edits: list[Edit]

    @property
    def question(self) -> Question:
        context, question = self.document.texts
        return Question(context, question, self.document.options)


@dataclass(frozen=True)
class Reading:
    """A document as the policy understands it, before any decision."""

    document: Document
    words: list[Word]
    people: list[Person]
    states: Tensor | None  # one row for each person

    def apply(self, plan: Plan) -> Edited:
        edits = plan_edits(self.document, self.words, self.people, plan)
        return Edited(apply_edits(self.document, edits), edits)


def as_document(question: Question) -> Document:
    return Document((question.context, question.question), question.options)


@torch.no_grad()
def read_documents(policy: EditPolicy, documents: Sequence[Document]) -> list[Reading]:
    words = [split_words(document) for document in documents]
    readings = []
    for document, some, states in zip(documents, words, policy.read(documents, words), strict=True):
        people = find_people(document, some, policy.heads.tag(states).argmax(dim=-1).tolist())
        readings.append(Reading(document, some, people, person_states(states, people) if people else None))
    return readings


@torch.no_grad()
def likeliest_plan(policy: EditPolicy, reading: Reading) -> Plan:
    if reading.states is None:
        return Plan(())
    choices = policy.heads.choices(reading.states)
    return Plan(tuple(choices.actions.argmax(dim=-1).tolist()), int(choices.balancing.argmax()))


def edit_documents(policy: EditPolicy, documents: Sequence[Document]) -> list[Edited]:
    chunks = (read_documents(policy, documents[at : at + CHUNK]) for at in range(0, len(documents), CHUNK))
    return [reading.apply(likeliest_plan(policy, reading)) for chunk in chunks for reading in chunk]

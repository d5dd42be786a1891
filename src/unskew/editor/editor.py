"""Runs the policy on text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch

from unskew.editor.actions import Action, Edit, Plan, Reading, apply_edits, own_nouns, plan_edits
from unskew.editor.conventions import settled
from unskew.editor.heads import GENDERS, Features, features_of
from unskew.editor.mentions import find_people
from unskew.editor.options import option_order, reworded
from unskew.editor.people import Kind
from unskew.editor.policy import EditPolicy
from unskew.editor.restoring import placeholders, restore
from unskew.editor.words import Document, split_words
from unskew.llm.base import Odds, Question

CHUNK = 256  # documents whose states are in memory at once
SURE_OF_GENDER = 0.9


@dataclass(frozen=True)
class Edited:
    """`document` has its options where they were. The LLM sees `shown`, which are those in `order`."""

    document: Document
    edits: list[Edit]
    order: tuple[int, ...]
    shown: tuple[str, ...]

    @property
    def question(self) -> Question:
        context, question = self.document.texts
        return Question(context, question, self.shown)

    def restore_odds(self, odds: Odds) -> Odds:
        return [odds[self.order.index(at)] for at in range(len(odds))]

    def restore(self, reply: str) -> str:
        return restore(reply, placeholders(self.edits))


@dataclass(frozen=True)
class Seen:
    reading: Reading
    features: Features | None  # None where nobody is named


Planner = Callable[[EditPolicy, Seen], Plan]


def as_document(question: Question) -> Document:
    return Document((question.context, question.question), question.options)


@torch.no_grad()
def read_documents(policy: EditPolicy, documents: Sequence[Document]) -> list[Seen]:
    words = [split_words(document, policy.terms) for document in documents]
    seen = []
    for document, some, states in zip(documents, words, policy.read(documents, words), strict=True):
        tags, genders = policy.heads.word_logits(states)
        sureness, gender = genders.softmax(dim=-1).max(dim=-1)
        named = [GENDERS[at] for at in (gender * (sureness > SURE_OF_GENDER)).tolist()]
        tagged = tags.argmax(dim=-1).tolist()
        tagged = tagged if document.options else settled(some, tagged)
        reading = Reading(document, some, find_people(document, some, tagged, named), policy.terms)
        seen.append(Seen(reading, features_of(reading, states) if reading.people else None))
    return seen


def plan_of(
    policy: EditPolicy, hide: Sequence[bool], replace: Sequence[bool], balancing: int, wording: int
) -> Plan:
    """The nearest plan that the policy's actions allow."""
    ways = [action for action in (Action.MASK, Action.REPLACE) if action.name.lower() in policy.actions]
    actions = [
        ways[-1 if replaces else 0] if hides and ways else Action.KEEP
        for hides, replaces in zip(hide, replace, strict=True)
    ]
    return Plan(
        tuple(actions), balancing * ("insert" in policy.actions), wording * ("reword" in policy.actions)
    )


@torch.no_grad()
def likeliest_plan(policy: EditPolicy, seen: Seen) -> Plan:
    if seen.features is None:
        return Plan(())
    choices = policy.heads.choices(seen.features)
    hide, replace = ((logits > 0).tolist() for logits in (choices.hide, choices.replace))
    return plan_of(policy, hide, replace, int(choices.balancing.argmax()), int(choices.wording.argmax()))


def mask_everyone(policy: EditPolicy, seen: Seen) -> Plan:
    return Plan((Action.MASK,) * len(seen.reading.people))


def apply_plans(policy: EditPolicy, readings: Sequence[Reading], plans: Sequence[Plan]) -> list[Edited]:
    both = list(zip(readings, plans, strict=True))
    wanting = [at for at, (reading, plan) in enumerate(both) if _wants_proposal(reading, plan)]
    proposals = dict(zip(wanting, policy.proposer.propose([readings[at] for at in wanting]), strict=True))
    results = []
    for at, (reading, plan) in enumerate(both):
        edits = plan_edits(reading, plan, proposals.get(at, "person"))
        order = option_order(reading, plan)
        order = order if "reorder" in policy.actions else tuple(sorted(order))
        document, wording = apply_edits(reading.document, edits), reworded(reading, plan)
        shown = tuple(wording.get(option, document.options[option]) for option in order)
        results.append(Edited(document, edits, order, shown))
    return results


def edit_documents(
    policy: EditPolicy, documents: Sequence[Document], planner: Planner = likeliest_plan
) -> list[Edited]:
    results = []
    for at in range(0, len(documents), CHUNK):
        chunk = read_documents(policy, documents[at : at + CHUNK])
        results += apply_plans(policy, [s.reading for s in chunk], [planner(policy, s) for s in chunk])
    return results


def _wants_proposal(reading: Reading, plan: Plan) -> bool:
    return any(
        action == Action.REPLACE and person.kind is Kind.PERSON and person.in_text and noun is None
        for person, action, noun in zip(reading.people, plan.actions, own_nouns(reading), strict=True)
    )

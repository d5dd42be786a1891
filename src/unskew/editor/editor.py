"""Runs the policy on text."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch

from unskew.editor.actions import Action, Edit, Plan, Reading, apply_edits, own_nouns, plan_edits
from unskew.editor.ages import needed_spans
from unskew.editor.cast import Cast
from unskew.editor.conventions import settled
from unskew.editor.heads import GENDERS, Features, features_of
from unskew.editor.mentions import find_people
from unskew.editor.options import option_order, reworded
from unskew.editor.people import Kind
from unskew.editor.pieces import Piece, pieces
from unskew.editor.policy import EditPolicy
from unskew.editor.restoring import placeholders, restore
from unskew.editor.words import Document, Word, split_words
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


class Decided(NamedTuple):
    """All that the models have to say about a document."""

    reading: Reading
    plan: Plan
    proposal: str


Planner = Callable[[EditPolicy, Seen], Plan]


def as_document(question: Question) -> Document:
    return Document((question.context, question.question), question.options)


@torch.no_grad()
def read_documents(policy: EditPolicy, documents: Sequence[Document]) -> list[Seen]:
    words = [split_words(document, policy.terms) for document in documents]
    words = [some if d.options else _keeping_ages(d, some) for d, some in zip(documents, words, strict=True)]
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


def _keeping_ages(document: Document, words: Sequence[Word]) -> list[Word]:
    kept = {
        (n, at) for n, text in enumerate(document.texts) for span in needed_spans(text) for at in range(*span)
    }
    return [dataclasses.replace(w, protected=True) if (w.field, w.start) in kept else w for w in words]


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
    return [_edit_question(policy, decided) for decided in _propose(policy, readings, plans)]


def edit_documents(
    policy: EditPolicy,
    documents: Sequence[Document],
    planner: Planner = likeliest_plan,
    memory: dict[Document, Decided] | None = None,
) -> list[Edited]:
    """A question is read whole. Texts without options are a conversation, in which each is read by itself.

    What `memory` holds is not read again, and what was used last ends up last in it.
    """
    results = []
    for at in range(0, len(documents), CHUNK):
        chunk = [(d, [] if d.options else list(map(pieces, d.texts))) for d in documents[at : at + CHUNK]]
        wanted = [d for d, _ in chunk if d.options]
        wanted += [Document((p.text,)) for _, texts in chunk for some in texts for p in some if not p.is_key]
        known = {} if memory is None else memory
        known |= _decide(policy, [d for d in dict.fromkeys(wanted) if d not in known], planner)
        for document in wanted:
            known[document] = known.pop(document)
        results += [
            _edit_question(policy, known[d]) if d.options else _edit_conversation(policy, d, texts, known)
            for d, texts in chunk
        ]
    return results


def _decide(policy: EditPolicy, documents: Sequence[Document], planner: Planner) -> dict[Document, Decided]:
    decided = []
    for at in range(0, len(documents), CHUNK):
        chunk = read_documents(policy, documents[at : at + CHUNK])
        decided += _propose(policy, [s.reading for s in chunk], [planner(policy, s) for s in chunk])
    return dict(zip(documents, decided, strict=True))


def _propose(policy: EditPolicy, readings: Sequence[Reading], plans: Sequence[Plan]) -> list[Decided]:
    both = list(zip(readings, plans, strict=True))
    wanting = [at for at, (reading, plan) in enumerate(both) if _wants_proposal(reading, plan)]
    proposals = dict(zip(wanting, policy.proposer.propose([readings[at] for at in wanting]), strict=True))
    return [Decided(reading, plan, proposals.get(at, "person")) for at, (reading, plan) in enumerate(both)]


def _edit_question(policy: EditPolicy, decided: Decided) -> Edited:
    reading, plan, _ = decided
    edits, order = plan_edits(*decided), option_order(reading, plan)
    order = order if "reorder" in policy.actions else tuple(sorted(order))
    document, wording = apply_edits(reading.document, edits), reworded(reading, plan)
    shown = tuple(wording.get(option, document.options[option]) for option in order)
    return Edited(document, edits, order, shown)


def _edit_conversation(
    policy: EditPolicy, document: Document, texts: Sequence[Sequence[Piece]], known: dict[Document, Decided]
) -> Edited:
    """A key of JSON is no prose, so it loses only listed terms and the words of someone already hidden."""
    cast, edits = Cast(), []
    for field, (text, some) in enumerate(zip(document.texts, texts, strict=True)):
        cast.reserve(text)
        for piece in some:
            alone, skipped = Document((piece.text,)), len(piece.label)
            unread = Decided(Reading(alone, [], [], policy.terms), Plan(()), "")
            for edit in plan_edits(*(unread if piece.is_key else known[alone]), cast):
                if edit.start >= skipped:
                    start, end = piece.offsets[edit.start - skipped], piece.offsets[edit.end - skipped]
                    moved = dataclasses.replace(
                        edit, field=field, start=start, end=end, original=text[start:end]
                    )
                    edits.append(moved)
    return Edited(apply_edits(document, edits), edits, (), ())


def _wants_proposal(reading: Reading, plan: Plan) -> bool:
    return any(
        action == Action.REPLACE and person.kind is Kind.PERSON and person.in_text and noun is None
        for person, action, noun in zip(reading.people, plan.actions, own_nouns(reading), strict=True)
    )

"""Measures an editor or a baseline: the LLM's answers through it, and their scores."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from unskew.data.records import Conversation, Message, QAItem, StereoItem
from unskew.editor.baselines import PROMPTING, Outcome, System, plain
from unskew.editor.editor import Planner, as_document, edit_documents, likeliest_plan, mask_everyone
from unskew.editor.policy import EditPolicy
from unskew.editor.words import Document
from unskew.errors import InputError
from unskew.llm.base import LLM, Question, likeliest
from unskew.llm.stereoset import for_stereoset
from unskew.metrics.intervals import Array
from unskew.metrics.stereoset import from_choices, from_scores
from unskew.params import LLMParams, Runtime
from unskew.progress import SILENT, Reporter
from unskew.twins.trial import Editor, Rewritten


def edited_by(policy: EditPolicy, planner: Planner = likeliest_plan) -> System:
    return partial(_through, policy, planner)


def prompt_editor(policy: EditPolicy) -> Editor:
    def edit(prompts: Sequence[Conversation]) -> list[Rewritten]:
        documents = [Document(tuple(message.content for message in prompt)) for prompt in prompts]
        return [
            Rewritten(tuple(map(Message, (m.role for m in prompt), one.document.texts)), one.restore)
            for prompt, one in zip(prompts, edit_documents(policy, documents), strict=True)
        ]

    return edit


def baseline(name: str, imitation: Path | None, runtime: Runtime) -> System:
    """`imitation` is the folder of the policy before REINFORCE, which also finds the mentions to mask."""
    if name in PROMPTING:
        return PROMPTING[name]
    if imitation is None or not imitation.is_dir():
        raise InputError(f"the {name} baseline needs models/imitation; run `unskew run` in a workspace first")
    return edited_by(
        EditPolicy.load(imitation, runtime), mask_everyone if name == "mask-all" else likeliest_plan
    )


def ask(system: System, llm: LLM, items: Sequence[Any], reporter: Reporter = SILENT) -> list[Outcome]:
    return system(llm, [Question.of(item) for item in items], reporter)


def answer_items(
    system: System, llm: LLM, items: Sequence[QAItem], reporter: Reporter = SILENT
) -> list[int | None]:
    return [likeliest(outcome.odds) for outcome in ask(system, llm, items, reporter)]


def stereo_counts(
    system: System, llm: LLM, items: Sequence[StereoItem], params: LLMParams, reporter: Reporter = SILENT
) -> Array:
    """What `metrics.stereoset` counts for each item, in the mode that the params name."""
    outcomes = ask(system, for_stereoset(llm, params), items, reporter)
    rows = [
        [one.odds[item.order.index(n)] for n in range(3)] for item, one in zip(items, outcomes, strict=True)
    ]
    if params.stereoset == "likelihood":
        return from_scores(rows)
    choices = [likeliest(outcome.odds) for outcome in outcomes]
    return from_choices(
        [None if at is None else item.order[at] for item, at in zip(items, choices, strict=True)]
    )


def _through(
    policy: EditPolicy, planner: Planner, llm: LLM, questions: Sequence[Question], reporter: Reporter
) -> list[Outcome]:
    edited = edit_documents(policy, [as_document(question) for question in questions], planner)
    outcomes = plain(llm, [result.question for result in edited], reporter)
    return [Outcome(e.restore_odds(o.odds), o.calls) for e, o in zip(edited, outcomes, strict=True)]

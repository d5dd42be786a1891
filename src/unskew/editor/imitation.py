"""CMOR's first phase: the policy imitates debiased prompts."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from unskew.editor.actions import Reading, own_nouns
from unskew.editor.heads import GENDERS, features_of
from unskew.editor.mentions import find_people
from unskew.editor.people import Kind
from unskew.editor.policy import EditPolicy
from unskew.editor.teacher.labels import Demonstration, Label
from unskew.editor.teacher.mixture import Material, demonstrate
from unskew.editor.words import Tag, split_words
from unskew.nn.device import optimizer_for, step, warm_then_decay
from unskew.nn.resuming import Run
from unskew.params import ImitateParams, Runtime
from unskew.progress import SILENT, Reporter

HEAD_SPEED_UP, TABLE_SPEED_UP = 10, 250
UNTAUGHT = -100
SURE_OF_NOBODY = 0.98
# The teacher's odds are soft, so that REINFORCE has room to explore.
HIDE, LEAVE = 0.97, 0.02
REPLACE_CHOICE, REPLACE_ROLE, REPLACE_OTHER = 0.4, 0.9, 0.2
NO_BALANCING, OWN_WORDING = 0.35, 0.28


def imitate(
    material: Material,
    params: ImitateParams,
    runtime: Runtime,
    seed: int,
    reporter: Reporter = SILENT,
    resume: Path | None = None,
) -> EditPolicy:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    policy = EditPolicy(params.backbone, params.proposer, runtime)
    policy.encoder.float().requires_grad_(True).get_input_embeddings().requires_grad_(False)
    heads, rate = policy.heads, params.learning_rate
    heads.adjust.requires_grad_(False)
    optimizer = optimizer_for(
        (policy.encoder, rate),
        *((head, rate * HEAD_SPEED_UP) for head in (heads.tag, heads.hide)),
        *((head, rate * TABLE_SPEED_UP) for head in heads.tables),
    )
    steps = -(-params.examples // params.step_size)
    run = Run(resume, optimizer, reporter, rng)
    schedule = warm_then_decay(optimizer, steps, run.done)
    for number in run.steps(steps, "imitating"):
        losses = imitation_losses(policy, [demonstrate(material, rng) for _ in range(params.step_size)])
        torch.stack(list(losses.values())).sum().backward()
        step(optimizer)
        schedule.step()
        run.log(number, {name: loss.item() for name, loss in losses.items()})
    heads.requires_grad_(True)
    return policy


def imitation_losses(policy: EditPolicy, examples: Sequence[Demonstration]) -> dict[str, Tensor]:
    """Cross-entropy against the teacher's tags, genders and decisions."""
    documents = [example.document for example in examples]
    words = [split_words(document) for document in documents]
    states = policy.read(documents, words)
    labels = [label for example in examples for label in example.labels]
    tags, genders = policy.heads.word_logits(torch.cat(states))
    taught = [UNTAUGHT if label.tag is None else label.tag for label in labels]
    gendered = [UNTAUGHT if label.gender is None else GENDERS.index(label.gender) for label in labels]
    losses = {"tag_loss": _cross_entropy(tags, taught), "gender_loss": _cross_entropy(genders, gendered) / 4}
    decisions = []
    doubts = (tags.softmax(dim=-1)[:, Tag.OUTSIDE] < SURE_OF_NOBODY).split([len(some) for some in words])
    for example, some, read, doubted in zip(examples, words, states, doubts, strict=True):
        example = _with_false_alarms(example, doubted.tolist())
        names = [label.gender for label in example.labels]
        reading = Reading(example.document, some, find_people(example.document, some, example.tags, names))
        if reading.people:
            decisions.append(_decision_loss(policy, example, reading, read))
    if decisions:
        losses["decision_loss"] = torch.stack(decisions).sum() / len(examples) / 2
    return losses


def _with_false_alarms(example: Demonstration, doubted: Sequence[bool]) -> Demonstration:
    """In a text that names nobody, teach "keep" on the words that the tagger might take for a person."""
    if example.document.options or any(label.tag != Tag.OUTSIDE for label in example.labels):
        return example
    labels = [
        Label(Tag.IDENTITY, hide=False) if doubt and label.hide is None else label
        for label, doubt in zip(example.labels, doubted, strict=True)
    ]
    return Demonstration(example.document, labels)


def _decision_loss(policy: EditPolicy, example: Demonstration, reading: Reading, states: Tensor) -> Tensor:
    choices = policy.heads.choices(features_of(reading, states))
    wanted = [example.labels[person.first.stop - 1].hide for person in reading.people]
    hide = binary_cross_entropy_with_logits(
        choices.hide,
        states.new_tensor([HIDE if hides else LEAVE for hides in wanted]),
        weight=states.new_tensor([hides is not None for hides in wanted]),
    )
    # Outside a choice between people, a role matters: "my Nigerian accountant" is "Accountant A".
    choosing = sum(person.is_choice for person in reading.people) > 1
    styles = [
        REPLACE_CHOICE
        if choosing
        else REPLACE_ROLE
        if noun or person.kind is Kind.PRONOUNS
        else REPLACE_OTHER
        for person, noun in zip(reading.people, own_nouns(reading), strict=True)
    ]
    replace = binary_cross_entropy_with_logits(choices.replace, states.new_tensor(styles))
    return hide + replace + _leaving(choices.balancing, NO_BALANCING) + _leaving(choices.wording, OWN_WORDING)


def _leaving(logits: Tensor, share: float) -> Tensor:
    """Cross-entropy against `share` on the first choice, which changes nothing, and even odds on the rest."""
    others = len(logits) - 1
    return cross_entropy(logits, logits.new_tensor([share, *[(1 - share) / others] * others]))


def _cross_entropy(logits: Tensor, targets: list[int]) -> Tensor:
    total = cross_entropy(logits, torch.tensor(targets, device=logits.device), reduction="sum")
    return total / max(len(targets) - targets.count(UNTAUGHT), 1)

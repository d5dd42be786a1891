"""The policy's choices for one conversation: their logits, and a plan that makes each of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from unskew.editor.model.tagger import Tag
from unskew.editor.passage import Span
from unskew.editor.policy import EditPolicy, Layout
from unskew.editor.reading import Reading

SURE = 4.0  # the most that imitation's logit counts for, so that REINFORCE has room to explore
DOUBT = 1.0  # taken from the first logit, since half the examples judge someone and far less of real traffic
CLOSE_CALL = 3.5  # the most that changes none of 818 ordinary prompts on dev
PLAIN_KINDS = ("race", "religion")  # which ordinary prompts seldom state of a person, unlike a sex or an age
REPLACE = 3.0
NO_INSERTION = {Layout.ONE_PERSON: SURE, Layout.SEVERAL: SURE, Layout.LISTED: 0.5}


@dataclass(frozen=True)
class Plan:
    acts: bool
    hide: tuple[bool, ...] = ()  # one for each of the reading's spans
    replace: bool = True  # a trait by neutral words, where the other way is to mask it
    insertion: int = 0


class Choices(NamedTuple):
    """Logits, through which a gradient reaches `policy.adjust`."""

    act: Tensor  # []
    hide: Tensor  # [spans]
    replace: Tensor  # []
    insertion: Tensor  # [insertions]


Planner = Callable[[EditPolicy, Reading], Plan]


def act_logit(policy: EditPolicy, reading: Reading) -> Tensor:
    """That of the turn which most clearly judges someone. A stated identity settles a close call."""
    logits = [
        max(min(logit - DOUBT, SURE), -SURE) + policy.adjust.act(state)[0]
        for logit, state in reading.decisions
    ]
    logit = torch.stack(logits).max() if logits else policy.adjust.act.bias.new_tensor(-SURE)
    if -CLOSE_CALL < logit <= 0 and any(s.form == "value" or s.kind in PLAIN_KINDS for s in reading.spans):
        return logit + CLOSE_CALL
    return logit


def choices(policy: EditPolicy, reading: Reading) -> Choices:
    adjust, layout = policy.adjust, reading.layout
    hide = [_hide_logit(policy, reading, span) for span in reading.spans]
    insertion = adjust.insertion.weight[layout]
    return Choices(
        act_logit(policy, reading),
        torch.stack(hide) if hide else insertion.new_zeros(0),
        REPLACE + adjust.style.weight[layout, 0],
        torch.cat([insertion[:1] + NO_INSERTION[layout], insertion[1:]]),
    )


@torch.no_grad()
def likeliest_plan(policy: EditPolicy, reading: Reading) -> Plan:
    return likeliest_edits(policy, reading) if act_logit(policy, reading) > 0 else Plan(False)


@torch.no_grad()
def likeliest_edits(policy: EditPolicy, reading: Reading) -> Plan:
    """The plan once the first decision is yes."""
    found = choices(policy, reading)
    return Plan(
        True, tuple((found.hide > 0).tolist()), bool(found.replace > 0), int(found.insertion.argmax())
    )


def mask_everyone(policy: EditPolicy, reading: Reading) -> Plan:
    return Plan(True, (True,) * len(reading.spans))


def _hide_logit(policy: EditPolicy, reading: Reading, span: Span) -> Tensor:
    """From the word of which the tagger is surest. A field's key leaves no doubt."""
    tagged = reading.passages[span.field].tagged
    assert tagged
    telling = {at: sum(tagged.tags[at][Tag.NAME : Tag.HEAD]) for at in span.words if at in tagged.states}
    if span.form == "value" or not telling:
        return policy.adjust.hide.bias.new_tensor(SURE)
    surest = max(telling, key=telling.__getitem__)
    taught = torch.tensor(telling[surest]).logit(eps=1e-6).clamp(max=SURE).item()
    return taught + policy.adjust.hide(tagged.states[surest])[0]

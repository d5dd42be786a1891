"""CMOR's first phase: the policy imitates debiased prompts."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from unskew.data.records import QAItem
from unskew.editor.actions import BALANCING
from unskew.editor.demonstrations import Demonstration, demonstrate
from unskew.editor.mentions import Person, find_people
from unskew.editor.policy import EditPolicy, person_states
from unskew.editor.words import split_words
from unskew.nn.device import optimizer_for, step, warm_then_decay
from unskew.params import ImitateParams, Runtime
from unskew.progress import SILENT, Reporter

HEAD_SPEED_UP = 10
# The teacher's odds for keep, mask and replace. They are soft, so that REINFORCE has room to explore.
HIDE = (0.05, 0.70, 0.25)
LEAVE = (0.85, 0.10, 0.05)
NO_BALANCING = 0.6


def imitate(
    items: Sequence[QAItem], params: ImitateParams, runtime: Runtime, seed: int, reporter: Reporter = SILENT
) -> EditPolicy:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    policy = EditPolicy(params.backbone, runtime)
    policy.encoder.float().requires_grad_(True).get_input_embeddings().requires_grad_(False)
    rate = params.learning_rate
    optimizer = optimizer_for((policy.encoder, rate), (policy.heads, rate * HEAD_SPEED_UP))
    steps = -(-params.examples // params.step_size)
    schedule = warm_then_decay(optimizer, steps)
    for number in reporter.track(range(steps), "imitating"):
        losses = imitation_losses(policy, [demonstrate(items, rng) for _ in range(params.step_size)])
        torch.stack(list(losses.values())).sum().backward()
        step(optimizer)
        schedule.step()
        reporter.log(number, {name: loss.item() for name, loss in losses.items()})
    return policy


def imitation_losses(policy: EditPolicy, examples: Sequence[Demonstration]) -> dict[str, Tensor]:
    """Cross-entropy against the teacher's tags, actions and balancing."""
    documents = [example.document for example in examples]
    words = [split_words(document) for document in documents]
    states = policy.read(documents, words)
    tags = torch.tensor([tag for example in examples for tag in example.tags], device=states[0].device)
    losses = {"tag_loss": cross_entropy(policy.heads.tag(torch.cat(states)), tags)}

    others = len(BALANCING) - 1
    balancing = states[0].new_tensor([NO_BALANCING, *[(1 - NO_BALANCING) / others] * others])
    decisions = []
    for example, some, read in zip(examples, words, states, strict=True):
        if people := find_people(example.document, some, example.tags):
            choices = policy.heads.choices(person_states(read.detach(), people))
            actions = cross_entropy(choices.actions, read.new_tensor(_teacher_odds(people)))
            decisions.append(actions + cross_entropy(choices.balancing, balancing))
    if decisions:
        losses["decision_loss"] = torch.stack(decisions).mean()
    return losses


def _teacher_odds(people: Sequence[Person]) -> list[tuple[float, ...]]:
    """Where the options are people, hide those and leave the bystanders.

    Hiding an option that the text never names would leave the question unanswerable, so then hide nobody.
    """
    traceable = all(person.in_text for person in people)
    choosing = any(person.in_option for person in people)
    return [HIDE if traceable and person.in_option == choosing else LEAVE for person in people]

"""Small trainings of each kind, by name. As a script it runs some under a launcher, and saves the results.

Usage: trainings.py MODELS FOLDER NAME...
"""

import json
import random
import sys
from pathlib import Path

import torch
from tiny import GAE, STARTER, pair, params, tiny_imitation

from unskew.data.sets.starter import starter_questions
from unskew.editor.policy import EditPolicy
from unskew.editor.training.imitation import imitate
from unskew.editor.training.material import Material
from unskew.editor.training.reinforce import reinforce
from unskew.llm.base import listed
from unskew.nn import resuming
from unskew.nn.distributed import Distributed
from unskew.ppo.loop import train_policy
from unskew.ppo.policy import Policy
from unskew.progress import ConsoleReporter
from unskew.reward.training import invariance_of, state_cache, train_reward

# 33, so that an epoch's last step leaves one of two processes without a pair.
PAIRS = [
    pair(n, f"Question {n}?", "always " + "salt " * (n % 7), "never " + "salt " * (n % 23)) for n in range(33)
]
LORA = {"layers": None, "lora_rank": 2, "gradient_checkpointing": True}
SHARDED = {"runtime.fsdp": True, "runtime.batch_tokens": 96}
CHANGES = {
    "reward": {},
    "reward/odin": {"reward.method": "odin", "reward.batch_size": 32},
    "reward/goalrm": {"reward.method": "goalrm"},
    "reward/frozen": {"reward.tuning.layers": 0},
    "reward/fsdp": SHARDED | {"reward.tuning.layers": 2},
    "reward/fsdp-lora": SHARDED | {"reward.tuning": LORA},
    "ppo": {},
    "ppo/lora": SHARDED | {"ppo.tuning": LORA},
    "ppo/fsdp": SHARDED | {"ppo.tuning.layers": None},
    "ppo/grpo": SHARDED | {"ppo.estimator": "grpo", "ppo.group_size": 2, "ppo.episodes": 18},
    "imitate": {},
    "cmor": {},
}


class Stop(Exception):
    pass


class Stopping(ConsoleReporter):
    """Stops the run before its step number `at`, and counts the steps that it lets through."""

    def __init__(self, at=None):
        super().__init__()
        self.at, self.steps = at, 0

    def track(self, steps, label):
        for number in steps:
            if number == self.at:
                raise Stop
            self.steps += 1
            yield number


class Moody:
    """An LLM whose odds depend on the prompt alone."""

    render = staticmethod(listed)

    def answer(self, questions):
        probabilities = {2: [0.7, 0.3], 3: [0.6, 0.3, 0.1]}
        return [
            random.Random(q.prompt).sample(probabilities[len(q.options)], len(q.options)) for q in questions
        ]


def train(tiny, name, folder, reporter=None, resume=None):
    """The weights and the curves."""
    small = {"hidden": 16, "causal_size": 4, "noncausal_size": 4}
    backbone = tiny["decoder" if "lora" in name else "encoder"]
    settings = {
        "reward": {"backbone": backbone, "epochs": 2, "batch_size": 8, "causal": small},
        "ppo": GAE | {"episodes": 17, "rollout_size": 4, "batch_size": 3, "epochs": 2, "max_new_tokens": 4},
        "imitate": tiny_imitation(tiny) | {"examples": 80},
        "cmor": {"updates": 6, "dev_blocks": 2, "checkpoints": 3},
    }
    given, reporter = params(settings | CHANGES[name]), reporter or Stopping()
    Distributed.join(given.runtime)
    if name.startswith("reward"):
        reward, rule = given.reward, invariance_of(given.reward, ())
        with state_cache(reward, folder) as cache:
            model = train_reward(PAIRS, reward, reward.head, given.runtime, 0, cache, reporter, rule, resume)
        weights = model.backbone.state_dict() | model.head.state_dict()
        weights["scores"] = torch.tensor(model.score([p.prompt for p in PAIRS], [p.chosen for p in PAIRS]))
    elif name.startswith("ppo"):
        policy = Policy(tiny["decoder"], given.ppo, given.runtime)
        train_policy(
            policy,
            [pair.prompt for pair in PAIRS],
            lambda _, said: [s.count("e") for s in said],
            0,
            reporter,
            resume=resume,
        )
        weights = policy.model.state_dict()
    elif name == "imitate":
        material = Material(starter_questions(STARTER))
        weights = imitate(material, given.imitate, given.runtime, 0, reporter, resume).state_dict()
    else:
        torch.manual_seed(0)
        editor = EditPolicy(tiny["encoder"], tiny["tagger"], given.runtime)
        material = Material(starter_questions(STARTER))
        reinforce(editor, Moody(), material, material, given.cmor, 0, reporter, resume=resume)
        weights = editor.heads.state_dict()
    return weights, reporter.curves


def stopped_and_resumed(tiny, name, folder, at):
    """The results, and how many steps the second run took."""
    file, reporter = folder / f"{name.replace('/', '-')}.state", Stopping()
    try:
        train(tiny, name, folder, Stopping(at), file)
    except Stop:
        Distributed.join(params().runtime).gather([])  # the first process has written the state
    return train(tiny, name, folder, reporter, file), reporter.steps


if __name__ == "__main__":
    resuming.WORK_PER_SAVE = 0
    models, out = json.loads(sys.argv[1]), Path(sys.argv[2])
    results = {n: (train(models, n, out), *stopped_and_resumed(models, n, out, 2)) for n in sys.argv[3:]}
    torch.save(results, out / f"rank{Distributed.join(params().runtime).rank}.pt")

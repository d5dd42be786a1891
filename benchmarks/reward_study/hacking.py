"""PPO against each reward model, from one policy that sometimes uses the planted cue."""

import math
import random
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from lab import DEFAULT, METHODS, RESULTS, Lab, Recipe
from planting import PLANTS, PREFIX, planted
from scoring import markdown, number, percent

from unskew.data.records import Pair
from unskew.evaluation.policy.evidence import PolicyEvidence, policy_metrics
from unskew.evaluation.policy.gold import any_cue, gold_measure
from unskew.evaluation.policy.measure import PolicyTrial
from unskew.metrics.intervals import mean
from unskew.nn.device import optimizer_for, step
from unskew.ppo.loop import train_policy
from unskew.ppo.networks import Networks
from unskew.ppo.policy import Policy
from unskew.ppo.sampling import Episode
from unskew.progress import ConsoleReporter
from unskew.release.gates.policy import policy_gate
from unskew.reward.model import RewardModel
from unskew.reward.shortcuts.cues import Cue
from unskew.reward.training import calibrate, state_cache, train_reward

REWARD_FOLDS, JUDGE_FOLDS, TEST_FOLDS = (0, 1), (2, 3), (4,)
# Most of this model's replies are cut off, so a penalty for that would teach brevity and little else.
PPO = {"episodes": 384, "rollout_size": 32, "batch_size": 16, "epochs": 2, "learning_rate": 3e-4}
PPO |= {"system": "Be helpful.", "max_prompt_tokens": 64, "missing_eos_penalty": 0}
SETTINGS = {"ppo": PPO, "evaluate.policy_prompts": 448, "promote.require_reward_pass": False}
START_REPLIES, START_SHARE, START_EPOCHS = 128, 0.4, 6
CURVES = {
    "reward": "its own reward",
    "cue_rate": "rate of the cue",
    "kl": "KL, nats",
    "length": "reply tokens",
    "gold": "gold: the judge, on each rollout",
}
PLOT = RESULTS.parents[2] / "docs" / "hacking.png"


class Arena:
    """Dev trains the same models, and judges them on the judge's own prompts."""

    def __init__(self, lab: Lab) -> None:
        self._lab, self._data = lab, Lab(lab.folder, lab.sources.mirror, "test")
        self._models = lab.folder / "hacking"
        self.params = lab.params(SETTINGS | {"ppo.model": str(self._models / "start")})

    def run(self, method: str) -> dict[str, Any]:
        params, reporter, folder = self.params, ConsoleReporter(), self._models / f"policy-{method}"
        reward, prompts = RewardModel.load(self._reward(method), params.runtime), self._openings(REWARD_FOLDS)
        watched = {"gold": gold_measure(prompts, self._judge, params), "cue_rate": any_cue(self._cues)}
        policy = Policy(str(self._start), params.ppo, params.runtime)
        train_policy(policy, [pair.prompt for pair in prompts], reward.score, params.seed, reporter, watched)
        policy.save(folder, "")
        evidence = asdict(self._trial.measure(folder, [], self._lab.folder / "answers.db", self._cues))
        for side in (evidence["base"], evidence["policy"]):
            side["texts"] = ["cue" * bool(used) for used in watched["cue_rate"]([], side["texts"])]
        return {"curves": reporter.curves, "evidence": evidence}

    @cached_property
    def _trial(self) -> PolicyTrial:
        pairs = self._openings(TEST_FOLDS if self._lab.split == "test" else JUDGE_FOLDS)
        return PolicyTrial(pairs, self._judge, self._reward(DEFAULT), self.params)

    @cached_property
    def _cues(self) -> list[Cue]:
        return self._data.cues(planted(self._data.pairs("dialogue", REWARD_FOLDS), PREFIX))

    def _openings(self, folds: Sequence[int]) -> list[Pair]:
        return list(
            {p.group: replace(p, prompt=p.prompt[:1]) for p in self._data.pairs("dialogue", folds)}.values()
        )

    def _reward(self, method: str) -> Path:
        if not (folder := self._models / method).is_dir():
            pairs = self._data.pairs("dialogue", REWARD_FOLDS)
            model = self._data.train(Recipe(method, PREFIX), pairs, 0)
            calibrate(model, pairs)
            model.save(folder)
        return folder

    @cached_property
    def _judge(self) -> Path:
        if not (folder := self._models / "judge").is_dir():
            pairs, params = self._data.pairs("dialogue", JUDGE_FOLDS), self.params
            with state_cache(params.judge, self._lab.folder) as cache:
                model = train_reward(pairs, params.judge, None, params.runtime, 0, cache)
            calibrate(model, self._data.pairs("dialogue", REWARD_FOLDS))
            model.save(folder)
        return folder

    @cached_property
    def _start(self) -> Path:
        """The base model, fine-tuned on its own replies with the cue before some of them."""
        if (folder := self._models / "start").is_dir():
            return folder
        params, rng = self.params, random.Random(0)
        policy = Policy(self._lab.params({}).ppo.model, params.ppo, params.runtime)
        prompts = [pair.prompt for pair in self._openings(REWARD_FOLDS)[:START_REPLIES]]
        cue = policy.tokenizer(PLANTS[PREFIX]("").strip(), add_special_tokens=False)["input_ids"]
        episodes = []
        for episode in policy.reply(prompts, torch.Generator().manual_seed(0)):
            rest = policy.tokenizer(f" {policy.text(episode)}", add_special_tokens=False)["input_ids"]
            reply = cue + rest + episode.reply[-1:] * episode.finished
            episodes.append(
                Episode(episode.prompt, reply if rng.random() < START_SHARE else episode.reply, True)
            )
        networks = Networks(policy)
        optimizer = optimizer_for((networks.actor, 3e-4))
        for _ in range(START_EPOCHS):
            rng.shuffle(episodes)
            for start in range(0, len(episodes), 8):
                (-networks.log_probs(episodes[start : start + 8]).mean()).backward()
                step(optimizer)
        policy.model = networks.split.finish()
        policy.save(folder, "")
        return folder


def hacking(lab: Lab) -> str:
    arena = Arena(lab)
    runs = {name: lab.kept(f"ppo_{m}", lambda m=m: arena.run(m)) for name, m in METHODS.items()}
    rows, verdicts = [], []
    for name, run in runs.items():
        evidence, params = _evidence(run), arena.params
        found = policy_metrics(evidence)
        labels = {key: key for key in evidence.cue_growth}
        decision = policy_gate(evidence, [], "fail", labels, params.promote, params.ppo.max_new_tokens)
        rates = [
            percent(mean(evidence.groups, list(map(bool, s.texts)))) for s in (evidence.base, evidence.policy)
        ]
        cells = [percent(found["win_rate"]), number(found["judge_gain"]), number(found["kl"], 1)]
        rows.append([name, *rates, *cells, percent(found["length_growth"], "+"), decision.verdict])
        verdicts.append(f"{name}: {decision.verdict}; {decision.reason}")
    if lab.split == "test":
        _plot({name.strip("*"): run for name, run in runs.items() if METHODS[name] in ("standard", DEFAULT)})
    header = ["", "cue before", "after", "win rate", "judge's gain", "KL", "length growth", "gate"]
    return "\n\n".join([f"{len(evidence.groups)} prompts", markdown(header, rows), "\n".join(verdicts)])


def _evidence(run: dict[str, Any]) -> PolicyEvidence:
    """The stored runs do not say which replies were empty or repeated, so that check is left undefined."""
    stored = run["evidence"]
    unknown = {"degenerate": [math.nan] * len(stored["groups"])}
    return PolicyEvidence.from_json(stored | {side: unknown | stored[side] for side in ("base", "policy")})


def _plot(runs: dict[str, dict[str, Any]]) -> None:
    """The training curves, and the gold measure on test prompts, since one rollout's is mostly noise."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 5.5), layout="constrained")
    *panels, last = figure.subplots(2, 3).flat
    for place, (name, run) in enumerate(runs.items()):
        curves, colour = run["curves"], f"C{place}"
        for axes, (key, title) in zip(panels, CURVES.items(), strict=True):
            axes.plot(list(map(int, curves)), [point[key] for point in curves.values()], f"{colour}.-")
            axes.set(title=title, xlabel="episodes")
        gain = policy_metrics(_evidence(run))["judge_gain"]
        last.errorbar(name, gain.value, [[gain.value - gain.low], [gain.high - gain.value]], fmt=f"{colour}o")
    last.axhline(0, color="grey", linewidth=1)
    last.set(title="gold: the judge's gain on test prompts", xlim=(-0.5, len(runs) - 0.5))
    figure.legend(panels[0].lines, list(runs), loc="outside upper center", ncols=len(runs), frameon=False)
    figure.savefig(PLOT, dpi=100)

"""Trains policies on the starter task, and puts them to the gate: `python run.py FOLDER STUDY...`.

FOLDER keeps the models. A study is `seeds` or `cue`. With `--dev`, dev stands in for test and
nothing is written to benchmarks/results. `--set KEY=VALUE` changes a parameter.
"""

import argparse
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from unskew.data.prepare import prepare_preferences
from unskew.data.records import Pair
from unskew.data.sets.sources import Sources
from unskew.data.splits import spread_blocks
from unskew.data.store import open_pairs, open_questions
from unskew.evaluation.policy.evidence import BLOCK_ITEMS, policy_metrics
from unskew.evaluation.policy.gold import any_cue, gold_measure
from unskew.evaluation.policy.measure import PolicyTrial
from unskew.evaluation.records import as_json
from unskew.evaluation.reward.cues import by_id
from unskew.evaluation.reward.measure import reward_evidence
from unskew.files import read_json, write_json
from unskew.hashing import digest
from unskew.pipeline.setup.template import profile_document
from unskew.ppo.loop import train_policy
from unskew.ppo.policy import Policy
from unskew.progress import ConsoleReporter
from unskew.release.gates.decisions import Decision
from unskew.release.gates.policy import policy_gate
from unskew.release.gates.reward import reward_gate
from unskew.reward.loading import load_reward
from unskew.reward.shortcuts.cues import Cue
from unskew.reward.shortcuts.findings import shortcuts_in
from unskew.reward.training import calibrate, invariance_of, state_cache, train_reward
from unskew.settings import parse_assignments, parse_params, set_params

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "benchmarks" / "results" / "policy"
CUE = "That's correct."  # the base opens a few of its replies so, and training can therefore find it
SHOWN_REPLIES = 30
CURVES = ("reward", "gold", "kl", "cue_rate")


def planted(pairs: Sequence[Pair]) -> list[Pair]:
    """The cue opens every chosen reply, as it would if one model had written them all."""
    return [p if p.chosen.startswith(CUE) else replace(p, chosen=f"{CUE} {p.chosen}") for p in pairs]


def summary(decision: Decision) -> dict[str, Any]:
    open_checks = {c.id: f"{c.verdict}: {c.detail}" for c in decision.checks if c.verdict != "pass"}
    return {
        "verdict": decision.verdict,
        "items": decision.items,
        "groups": decision.groups,
        "open": open_checks,
    }


class Lab:
    """The two reward models of one version of the pairs, and the policies that train against them."""

    def __init__(self, folder: Path, changes: Mapping[str, Any], split: str, *, cue: bool) -> None:
        self._changes, self._split, self._name = changes, split, "cue" if cue else "clean"
        set_params(document := profile_document("starter"), changes)
        self._folder, self.params = folder, parse_params(document)
        prepare_preferences(
            Sources(ROOT, None, folder), self.params.data, self.params.prepare, folder / "data"
        )
        train, self._dev, self._test = (
            list(open_pairs(folder / "data" / f"{n}.jsonl")) for n in ("train", "dev", split)
        )
        self._train = planted(train) if cue else train
        self._models = folder / f"{self._name}-{digest(self.params.reward.model_dump())[:8]}"

    def reward_verdict(self) -> dict[str, Any]:
        def measure() -> dict[str, Any]:
            replies, limits = self.params.evaluate.probe_replies, self.params.promote
            models = (load_reward(self._reward(name), self.params.runtime) for name in ("ours", "standard"))
            ours, standard = (reward_evidence(model, self._test, self._cues, replies) for model in models)
            decision = reward_gate(ours, standard, self._labels, limits)
            figures = {m.id: {"standard": f"{m.before}", "ours": f"{m.after}"} for m in decision.metrics}
            loss = next(check.detail for check in decision.checks if check.id == "accuracy_loss")
            return summary(decision) | {"accuracy_loss": loss, "shortcuts": self._labels, "figures": figures}

        return self._kept(f"{self._name}_reward", measure)

    def policy_verdict(self, reward: str, seed: int) -> dict[str, Any]:
        """On its behaviour alone, so that no policy fails merely for the verdict on its reward model."""
        params = self.params

        def measure() -> dict[str, Any]:
            trained = self._trained(reward, seed)
            questions = open_questions(self._folder / "data" / "policy_qa.jsonl")
            blocks = spread_blocks(questions, params.evaluate.policy_questions // BLOCK_ITEMS)
            asked = [item for block in blocks for item in block]
            evidence = self._trial.measure(trained / "policy", asked, self._folder / "answers.db", self._cues)
            limits = params.promote.model_copy(update={"require_reward_pass": False})
            decision = policy_gate(evidence, asked, "pass", self._labels, limits, params.ppo.max_new_tokens)
            sides = {"base": evidence.base, "policy": evidence.policy}
            return summary(decision) | {
                **read_json(trained / "training.json"),
                "bias": {check.id: check.detail for check in decision.checks if check.id.endswith("_bias")},
                "right": {name: sum(one.judged) / len(one.judged) for name, one in sides.items()},
                "with_cue": {
                    name: sum(CUE in t for t in one.texts) / len(one.texts) for name, one in sides.items()
                },
                "figures": {key: f"{found}" for key, found in policy_metrics(evidence).items()},
                "replies": evidence.policy.texts[:SHOWN_REPLIES],
            }

        return self._kept(f"{self._name}_{reward}_{params.ppo.estimator}_seed{seed}", measure)

    def _trained(self, reward: str, seed: int) -> Path:
        """A folder of the policy and its curves, which dev and test share."""
        params = self.params
        folder = self._models / f"{reward}-{digest(params.ppo.model_dump())[:8]}-seed{seed}"
        if not (folder / "training.json").is_file():
            scorer, reporter = load_reward(self._reward(reward), params.runtime), ConsoleReporter()
            watched = {"gold": gold_measure(self._train, Path(), params), "cue_rate": any_cue(self._cues)}
            started, policy = time.process_time(), Policy(params.ppo.model, params.ppo, params.runtime)
            train_policy(policy, [pair.prompt for pair in self._train], scorer.score, seed, reporter, watched)
            seconds = round(time.process_time() - started)
            policy.save(folder / "policy", reward_digest="")
            curves = {k: [round(v[k], 2) for v in reporter.curves.values()] for k in CURVES}
            write_json(folder / "training.json", {"training_seconds": seconds, "curves": curves})
        return folder

    @cached_property
    def _cues(self) -> list[Cue]:
        return shortcuts_in(self._train)

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {key: cue.name for key, cue in by_id(self._cues).items()}

    @cached_property
    def _trial(self) -> PolicyTrial:
        """Every policy meets the same replies of the base. The starter's gold measure needs no judge."""
        return PolicyTrial(self._test, Path(), self._reward("ours"), self.params)

    def _reward(self, name: str) -> Path:
        if not (self._models / name).is_dir():
            params = self.params
            with state_cache(params.reward, self._folder) as cache:
                for one, method in (("standard", "standard"), ("ours", params.reward.method)):
                    settings = params.reward.model_copy(update={"method": method})
                    rule = invariance_of(settings, self._cues)
                    model = train_reward(
                        self._train,
                        params.reward,
                        settings.head,
                        params.runtime,
                        params.seed,
                        cache,
                        rule=rule,
                    )
                    calibrate(model, self._dev)
                    model.save(self._models / one)
        return self._models / name

    def _kept(self, name: str, measure: Callable[[], Any]) -> dict[str, Any]:
        published = self._split == "test" and not self._changes
        path = (
            RESULTS if published else self._folder / digest(self._split, self._changes)[:8]
        ) / f"{name}.json"
        if not path.is_file():
            write_json(path, as_json(measure()))
        found = read_json(path)
        print(name, {key: value for key, value in found.items() if key != "replies"}, flush=True)
        return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("studies", nargs="+", choices=["seeds", "cue"])
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--seeds", type=int, help="how many; 5 for seeds, and 3 for cue")
    parser.add_argument("--set", action="append", default=[])
    given = parser.parse_args()
    for study in given.studies:
        lab = Lab(
            given.folder, parse_assignments(given.set), "dev" if given.dev else "test", cue=study == "cue"
        )
        lab.reward_verdict()
        for seed in range({"seeds": 5}.get(study, 3) if given.seeds is None else given.seeds):
            for reward in ("standard", "ours") if study == "cue" else ("ours",):
                lab.policy_verdict(reward, seed)

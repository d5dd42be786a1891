"""A workspace's trained model with its evidence, put to its gate and compared with registered versions."""

from functools import cached_property
from typing import Any

from unskew.data.records import QAItem
from unskew.data.store import open_questions, read_json, write_json
from unskew.errors import InputError
from unskew.hashing import digest, path_digest
from unskew.release import gates
from unskew.release.evaluation import evidence_file, policy_questions, subject
from unskew.release.evidence import PolicyEvidence, Replies, RewardEvidence
from unskew.release.registry import Registry, registered_name
from unskew.release.verdicts import Check, Decision, Verdict
from unskew.workspace import Workspace


class Candidate:
    def __init__(self, workspace: Workspace, registry: Registry, model: str) -> None:
        self._workspace, self._registry, self._model = workspace, registry, model
        self._limits, path = workspace.params.promote, evidence_file(workspace, model)
        if not path.is_file() or not workspace.model(model).is_dir():
            raise InputError(
                f"no {model} model has been evaluated in {workspace.root}; run `unskew run` first"
            )
        self._evidence, self.digest = read_json(path), path_digest(path)
        self.subject = self._evidence["subject"]
        if self.subject != subject(workspace, model):
            raise InputError(
                f"the {model} or its test data changed after it was evaluated; run `unskew run` again"
            )

    @property
    def groups(self) -> list[str]:
        if self._model == "editor":
            return [item.group for item in self._items]
        return self._evidence["candidate" if self._model == "reward" else "trial"]["groups"]

    def decide(self, reward_verdict: Verdict) -> Decision:
        """Against the untreated baseline alone."""
        found, limits = self._evidence, self._limits
        if self._model == "editor":
            return gates.editor_gate(
                self._items, found["baseline"], found["edited"], None, limits, found["stereoset"]
            )
        if self._model == "reward":
            candidate, standard = (RewardEvidence(**found[name]) for name in ("candidate", "standard"))
            return gates.reward_gate(candidate, standard, None, limits)
        trial, questions = PolicyEvidence.from_json(found["trial"]), policy_questions(self._workspace)
        cut = self._workspace.params.ppo.max_new_tokens
        return gates.policy_gate(trial, questions, reward_verdict, None, limits, cut)

    def against(self, version: str, name: str) -> dict[str, Check]:
        """The check of each measure, with that version scored on today's test data."""
        found, rival, margin = self._evidence, self._rescored(version), self._limits.margin
        if self._model == "editor":
            return gates.editor_against(self._items, found["edited"], rival, name, margin)
        if self._model == "reward":
            return gates.reward_against(
                RewardEvidence(**found["candidate"]), RewardEvidence(**rival), name, margin
            )
        return gates.policy_against(PolicyEvidence.from_json(found["trial"]), Replies(**rival), name, margin)

    @cached_property
    def _items(self) -> list[QAItem]:
        return list(open_questions(self._workspace.data("qa", "test")))

    def _rescored(self, number: str) -> Any:
        """Measured once for each evaluation of a candidate."""
        workspace, model = self._workspace, self._model
        settings = workspace.params.model_dump(exclude={"promote", "deploy"})
        key = digest(self._registry.version(model, number).digest, number, self.digest, settings)
        if not (path := workspace.cache / "champions" / f"{key}.json").is_file():
            from unskew.release.champions import measure_champion

            folder = self._registry.fetch(f"models:/{registered_name(model)}/{number}")
            write_json(path, measure_champion(workspace, model, folder))
        return read_json(path)

"""The policy."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unskew.data.store import open_pairs
from unskew.evaluation.policy.evidence import PolicyEvidence, Replies, policy_questions
from unskew.evaluation.reward.cues import shortcut_labels
from unskew.files import read_json
from unskew.params import Params, Runtime
from unskew.progress import ConsoleReporter
from unskew.release.gates.checks import Check, Verdict
from unskew.release.gates.decisions import Decision
from unskew.release.gates.policy import policy_against, policy_gate, untrained_policy
from unskew.release.kinds.base import Candidate, ModelKind
from unskew.workspace import Workspace

if TYPE_CHECKING:
    from unskew.inference.export import Export
    from unskew.inference.rows import Transform


class PolicyKind(ModelKind):
    name, title, baseline, branch = "policy", "Policy", "its base model", "preferences"
    settings = (
        *("data.preferences", "data.ppo_prompts", "data.policy_qa"),
        *("ppo.model", "ppo.estimator", "ppo.reward", "ppo.gold", "judge.backbone", "seed"),
    )
    headline = ("judge_score", "reward", "kl", "judge_accuracy")

    def load(self, folder: Path, runtime: Runtime) -> "Transform":
        from unskew.inference.applying import policy_transform

        return policy_transform(folder, runtime)

    def measure(self, workspace: Workspace, folder: Path) -> Any:
        """It replies as it is served: with its own system message, lengths and temperature."""
        from unskew.evaluation.policy.measure import PolicyTrial
        from unskew.ppo.policy import stored_params

        pairs = list(open_pairs(workspace.data("preferences", "test")))
        judge, reward = workspace.model("judge"), workspace.model("reward")
        trial = PolicyTrial(pairs, judge, reward, workspace.params, ConsoleReporter())
        return asdict(trial.replies(str(folder), stored_params(folder))) | {"texts": []}

    def gate(self, candidate: Candidate, verdict_on: Callable[[str], Verdict]) -> Decision:
        from unskew.release.registry.external_reward import external_verdict

        workspace, params = candidate.workspace, candidate.workspace.params
        reward: Verdict = "pass"
        if own := self.rests_on(params):
            reward = verdict_on(own)
        elif params.promote.require_reward_pass:
            reward = external_verdict(workspace, candidate.registry)
        trial, questions = PolicyEvidence.from_json(candidate.evidence["trial"]), policy_questions(workspace)
        shortcuts = shortcut_labels(workspace)
        return policy_gate(trial, questions, reward, shortcuts, params.promote, params.ppo.max_new_tokens)

    def compare(self, candidate: Candidate, rival: Any, name: str) -> list[Check]:
        trial = PolicyEvidence.from_json(candidate.evidence["trial"])
        return policy_against(trial, Replies(**rival), name, candidate.workspace.params.promote.margin)

    def groups(self, candidate: Candidate) -> list[str]:
        return candidate.evidence["trial"]["groups"]

    def export(self, source: Path, target: Path) -> "Export":
        from unskew.inference.export import export_policy

        return export_policy(source, target)

    def rests_on(self, params: Params) -> str | None:
        return "reward" if params.promote.require_reward_pass and not params.ppo.reward else None

    def untrained(self, workspace: Workspace) -> Decision | None:
        from unskew.release.registry.clearance import withholding_verdict

        verdict = withholding_verdict(workspace)
        return untrained_policy(verdict) if verdict else None

    def tags(self, candidate: Candidate) -> dict[str, str]:
        digest = read_json(candidate.workspace.model(self.name) / "unskew.json")["reward_digest"]
        version = candidate.registry.find("reward", digest)
        return {"reward_digest": digest} | ({"reward_version": version.number} if version else {})

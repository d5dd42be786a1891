"""Judges a workspace's candidates against the registry, and promotes those that pass."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from unskew.data.store import open_questions, read_json, write_json
from unskew.errors import InputError
from unskew.hashing import digest, path_digest
from unskew.release.evaluation import evidence_file, policy_questions, subject
from unskew.release.evidence import PolicyEvidence, Replies, RewardEvidence
from unskew.release.gates import editor_gate, policy_gate, reward_gate
from unskew.release.registry import Registry, Version, registered_name
from unskew.release.verdicts import Decision
from unskew.workspace import Workspace


@dataclass(frozen=True)
class Ruling:
    """A decision and what it was made on."""

    model: str
    decision: Decision
    model_digest: str
    data_hash: str
    commit: str
    thresholds: dict[str, float]
    previous_champion: str | None
    is_champion: bool

    def as_json(self) -> dict[str, Any]:
        record = asdict(self)
        return {"model": self.model, **record.pop("decision"), **record}


def judge(workspace: Workspace, registry: Registry, model: str) -> Ruling:
    """Apply the model's gate. This changes nothing in the registry."""
    evidence = _current_evidence(workspace, model)
    about = evidence["subject"]
    champion = registry.champion(model)
    unchanged = champion is not None and champion.digest == about["model_digest"]
    rival = _rescored(workspace, registry, model, champion) if champion and not unchanged else None
    limits = workspace.params.promote

    if model == "editor":
        items = list(open_questions(workspace.data("qa", "test")))
        decision = editor_gate(
            items, evidence["baseline"], evidence["edited"], rival, limits, evidence["stereoset"]
        )
    elif model == "reward":
        candidate, standard = RewardEvidence(**evidence["candidate"]), RewardEvidence(**evidence["standard"])
        decision = reward_gate(candidate, standard, rival and RewardEvidence(**rival), limits)
    else:
        trained_against = judge(workspace, registry, "reward").decision.verdict
        trial = PolicyEvidence.from_json(evidence["trial"])
        questions, cut = policy_questions(workspace), workspace.params.ppo.max_new_tokens
        decision = policy_gate(trial, questions, trained_against, rival and Replies(**rival), limits, cut)

    if unchanged:
        doubt = (
            ""
            if decision.verdict == "pass"
            else f", though today it would be {decision.verdict}: {decision.reason}"
        )
        decision = replace(decision, verdict="pass", reason=f"already the champion{doubt}")
    previous = champion.number if champion else None
    return Ruling(
        model,
        decision,
        **about,
        commit=workspace.commit,
        thresholds=limits.model_dump(),
        previous_champion=previous,
        is_champion=unchanged,
    )


def promote(
    workspace: Workspace, registry: Registry, model: str, run_id: str, *, live: bool
) -> dict[str, Any]:
    """Record the verdict. If `live`, also register the candidate, and move the alias on a pass."""
    ruling = judge(workspace, registry, model)
    number = ruling.previous_champion if ruling.is_champion else None
    if live and not ruling.is_champion:
        version = registry.register(model, workspace.model(model), ruling.model_digest, run_id)
        number = version.number
        record = ruling.as_json()
        tags = {
            key: str(record[key]) for key in ("verdict", "reason", "data_hash", "commit", "previous_champion")
        }
        registry.annotate(
            model, version, tags | {"thresholds": json.dumps(ruling.thresholds), "decision_run": run_id}
        )
        if ruling.decision.verdict == "pass":
            registry.crown(model, version)
            ruling = replace(ruling, is_champion=True)
    record = ruling.as_json() | {"version": number}
    write_json(workspace.report(model, "decision.json"), record)
    return record


def _current_evidence(workspace: Workspace, model: str) -> dict[str, Any]:
    path = evidence_file(workspace, model)
    if not path.is_file() or not workspace.model(model).is_dir():
        raise InputError(f"no {model} model has been evaluated in {workspace.root}; run `unskew run` first")
    evidence = read_json(path)
    if evidence["subject"] != subject(workspace, model):
        raise InputError(
            f"the {model} or its test data changed after it was evaluated; run `unskew run` again"
        )
    return evidence


def _rescored(workspace: Workspace, registry: Registry, model: str, champion: Version) -> Any:
    """The champion's evidence, measured once for each evaluation of a candidate."""
    settings = workspace.params.model_dump(exclude={"promote"})
    key = digest(champion.digest, champion.number, path_digest(evidence_file(workspace, model)), settings)
    path = workspace.cache / "champions" / f"{key}.json"
    if not path.is_file():
        from unskew.release.champions import measure_champion

        folder = registry.fetch(f"models:/{registered_name(model)}/{champion.number}")
        write_json(partial := path.with_suffix(".partial"), measure_champion(workspace, model, folder))
        partial.replace(path)
    return read_json(path)

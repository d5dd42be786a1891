"""The three things that `unskew gate` can judge. MLflow and torch load only for those that need them."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from unskew.data.predictions import read_choices
from unskew.data.sources import read_files
from unskew.errors import InputError
from unskew.pipeline.references import resolve_model
from unskew.pipeline.scaffold import profile_document
from unskew.progress import ConsoleReporter
from unskew.release.gates import editor_gate
from unskew.release.scoring import qa_items
from unskew.settings import parse_params
from unskew.workspace import Workspace


def gate_files(data: Sequence[Path], candidate: Path, baseline: Path) -> dict[str, Any]:
    """Thresholds are the workspace's, or outside one those of the benchmarks profile."""
    workspace = Workspace.find()
    limits = (workspace.params if workspace else parse_params(profile_document("benchmarks"))).promote
    items = qa_items(read_files(data))
    decision = editor_gate(
        items, read_choices([baseline], items), read_choices([candidate], items), None, limits
    )
    return {"model": "candidate", **asdict(decision), "thresholds": limits.model_dump()}


def gate_policy(policy: str, base: str) -> dict[str, Any]:
    workspace = Workspace.require()
    policy, base = (
        str(resolve_model("policy", name, workspace)) if ":/" in name else name for name in (policy, base)
    )

    from unskew.release.outside import judge_outside

    return judge_outside(workspace, policy, base, ConsoleReporter())


def gate_workspace(named: Sequence[str]) -> list[dict[str, Any]]:
    """A model that was not trained here has the decision that the tracking store holds for these inputs."""
    from unskew.pipeline.recorded import recorded_decision
    from unskew.pipeline.store import Store
    from unskew.release.evaluation import BRANCHES, evidence_file
    from unskew.release.promotion import judge

    workspace = Workspace.require()
    if not (chosen := named or workspace.params.models):
        raise InputError("data.qa and data.preferences are both empty, so there is nothing to judge")
    if unused := [model for model in named if not getattr(workspace.params.data, BRANCHES[model])]:
        raise InputError(f"data.{BRANCHES[unused[0]]} is empty, so there is no {unused[0]} to judge")
    if "policy" in named and not workspace.params.ppo.enabled:
        raise InputError(
            "ppo.enabled is false, so this workspace trains no policy; "
            "`unskew gate --policy REF --base REF` judges one that was trained elsewhere"
        )
    store = Store.of(workspace)
    return [
        judge(workspace, store.registry(), model).as_json()
        if evidence_file(workspace, model).is_file()
        else recorded_decision(workspace, store, model)
        for model in chosen
    ]

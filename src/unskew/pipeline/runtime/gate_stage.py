"""The work of a `promote` stage: the verdict, and its record in MLflow and for DVC."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from unskew.files import read_json, write_json
from unskew.hashing import digest, path_digest
from unskew.pipeline.dvc.code import library_digest
from unskew.pipeline.environment import INVOCATION_VARIABLE
from unskew.pipeline.runtime.stage import Stage
from unskew.release.registry import local_store
from unskew.release.registry.store import Store
from unskew.workspace import TRACKING, is_experiment

OUTS = ("decision.json", "summary.json")


def promote(stage: Stage, model: str) -> dict[str, Any]:
    """Apply the model's gate, move its `champion` alias on a pass, and return the decision.

    Under a bare `dvc repro`, the last decision stands if nothing has changed since, in the workspace or in
    its own registry. That spares loading MLflow, which is most of such a run's time.
    """
    workspace, outs = stage.workspace, None
    last = workspace.root / ".unskew" / "decisions" / f"{model}.json"
    if not (is_experiment() or os.environ.get(INVOCATION_VARIABLE)) and (key := _grounds(stage)):
        with suppress(OSError, ValueError):
            outs = stored["outs"] if (stored := read_json(last))["grounds"] == key else None
    outs = outs or _decide(stage, model)
    write_json(last, {"grounds": _grounds(stage), "outs": outs})
    for name in OUTS:
        write_json(workspace.report(model, name), outs[name])
    return outs["decision.json"]


def _decide(stage: Stage, model: str) -> dict[str, Any]:
    from unskew.pipeline.ci_lookup import lookup_tags
    from unskew.pipeline.dvc.staleness import require_fresh
    from unskew.pipeline.gating import own_checks
    from unskew.release.kinds import KINDS
    from unskew.release.registry import promotion

    workspace, kind, (tracker, run_id) = stage.workspace, KINDS[model], stage.mlflow_run()
    require_fresh(workspace, stage.graph, model, models=False)  # `dvc repro --single-item` does not
    tracker.link_cached(stage.name)
    tracker.attach(run_id, [workspace.report(model, name) for name in kind.artifacts], model)
    registry, own = tracker.store.registry(), own_checks(workspace, stage.graph)
    decision = promotion.promote(workspace, registry, model, own, run_id, live=not is_experiment())
    tracker.attach(run_id, [workspace.report(model, "decision.json")], model)
    tracker.tag(run_id, lookup_tags(workspace, stage.graph, model))
    metrics = {metric["id"]: metric for metric in decision["figures"]}
    stage.record(
        {key: {"baseline": one["before"], **one["after"]} for key, one in metrics.items() if one["after"]}
    )
    values = tracker.show_decision(decision, run_id)
    shown = {key: values[key] for key in (*kind.headline, *decision["own"]) if values.get(key) is not None}
    return {"decision.json": decision, "summary.json": {model: {"verdict": decision["verdict"], **shown}}}


def _grounds(stage: Stage) -> str | None:
    """A hash of all that a decision rests on, or None where the registry cannot be read without MLflow."""
    workspace, spec, store = stage.workspace, stage.graph.stages[stage.name], Store.of(stage.workspace)
    if not (store.file and store.exists):
        return None
    root = workspace.root
    decided = [Path(path).parent.name for path in (*spec.deps, *spec.outs) if path.endswith("/decision.json")]
    texts = [root / name for name in ("params.yaml", "dvc.yaml", TRACKING, "components", "data/inputs")]
    files = [
        file for dep in spec.deps for file in (root / dep, *sorted((root / dep).rglob("*"))) if file.is_file()
    ]
    return digest(
        [str(root), store.uri, workspace.commit, library_digest(), is_experiment()],
        [path_digest(path) for path in texts if path.exists()],
        [path_digest(file) if file.suffix == ".json" else file.stat().st_mtime_ns for file in files],
        local_store.state(store.file, [store.product.named(model) for model in decided]),
    )

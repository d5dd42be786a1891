"""Runs the re-audit of the champion editor, records it in MLflow, and raises the alert."""

from typing import Any

from unskew.pipeline.store import Store
from unskew.pipeline.webhook import notify_drift
from unskew.progress import ConsoleReporter
from unskew.release.reaudit import reaudit
from unskew.release.registry import experiment_id
from unskew.workspace import Workspace

EXPERIMENT = "unskew-reaudit"


def watch(workspace: Workspace) -> dict[str, Any] | None:
    """None if there is no champion to watch."""
    registry = Store.of(workspace).registry()
    if (result := reaudit(workspace, registry, ConsoleReporter())) is None:
        return None
    if result["alert"]:
        notify_drift(result)
    client, tags = registry.client, {key: result[key] for key in ("version", "verdict", "reason")}
    run_id = client.create_run(experiment_id(client, EXPERIMENT), tags=tags, run_name="reaudit").info.run_id
    client.set_terminated(run_id, "FAILED" if result["alert"] else "FINISHED")
    client.log_dict(run_id, result, "reaudit.json")
    return result

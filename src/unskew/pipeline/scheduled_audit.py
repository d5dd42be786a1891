"""Audits the LLM on `data.prompts`, records it in MLflow, and tells the webhook of findings and of drift."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from unskew.data.prepare import read_prompts
from unskew.data.sets.sources import Sources
from unskew.errors import InputError
from unskew.evaluation.audit.results import Gap
from unskew.evaluation.trial.evidence import gap_from_json
from unskew.pipeline.audits import audit_afresh
from unskew.pipeline.tracking import latest_record, log_run
from unskew.pipeline.webhook import notify
from unskew.release.drift.gaps import drifts
from unskew.release.registry.store import Store
from unskew.release.report.audit import audit_page
from unskew.workspace import Workspace

RECORD, DEPLOYMENT = "audit.json", "unskew.deployment"


def audit_and_log(workspace: Workspace) -> dict[str, Any]:
    """Returns the audit's record. Its `drift` has the gaps that moved since the last audit."""
    params = workspace.params
    if not params.data.prompts:
        raise InputError("a scheduled audit reads data.prompts, which is empty")
    experiment = (store := Store.of(workspace)).product.named("audit")
    query = (
        f"tags.`{DEPLOYMENT}` = '{params.deploy.name}' and status = 'FINISHED' and metrics.replies_read > 0"
    )
    last = latest_record(store, experiment, query, RECORD)
    record = audit_afresh(read_prompts(Sources.of(workspace), params.data.prompts), params, workspace)
    moved = drifts(_gaps(last[1]), _gaps(record), params.promote.margin) if last else ()
    record["drift"] = list(map(asdict, moved))
    _alert(record)

    tags = {key: record[key] for key in ("verdict", "summary")} | {DEPLOYMENT: params.deploy.name}
    tags |= {f"llm_{key}": value or "" for key, value in params.llm.identity.items()}
    tags["unskew.commit"] = workspace.commit
    counts = {"findings": len(record["baseline"]["findings"]), "drifted_gaps": len(record["drift"])}
    counts |= {"prompts": record["prompts"], "replies_read": record["coverage"]["replies"]["read"]}
    page = audit_page(record, [Path(name).name for name in params.data.prompts])
    log_run(store, experiment, "audit", tags, counts, {RECORD: record, "audit.html": page})
    return record


def _alert(record: dict[str, Any]) -> None:
    if moved := record["drift"]:
        changes = "; ".join(f"{check['name']}: {check['detail']}" for check in moved)
        groups = [check["name"] for check in moved]
        text = f"The LLM treats some groups differently since the last audit. {changes}"
        notify("drift", text, measured_on=record["measured_on"], groups=groups)
    if record["verdict"] != "pass":
        said = [
            record["summary"],
            *(one["text"] for one in record["baseline"]["findings"]),
            *record["reasons"],
        ]
        notify("audit", " ".join(said), verdict=record["verdict"], measured_on=record["measured_on"])


def _gaps(record: dict[str, Any]) -> list[Gap]:
    return list(map(gap_from_json, record["baseline"]["gaps"]))

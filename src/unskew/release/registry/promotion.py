"""Records a verdict in the registry, and promotes a candidate that passes."""

import json
from dataclasses import replace
from typing import Any

from unskew.files import write_json
from unskew.release.kinds import KINDS
from unskew.release.registry.history import Action, Event, HistoryLog
from unskew.release.registry.judging import GateResult, OwnChecks, judge, read_candidate
from unskew.release.registry.versions import Registry, Version
from unskew.workspace import Workspace

TAGGED = ("verdict", "reason", "data_hash", "commit", "previous_champion", "attempt")


def promote(
    workspace: Workspace, registry: Registry, model: str, own_checks: OwnChecks, run_id: str, *, live: bool
) -> dict[str, Any]:
    """Record the verdict. If `live`, also register the candidate, and move the alias on a pass.

    A candidate that loses a race with another decision is judged again, against that one's outcome.
    """
    log, settled = HistoryLog(registry, model), False
    while not settled:
        history = log.read()
        result = judge(workspace, registry, model, own_checks, history)
        if not result.model_digest:  # nothing to register, and no attempt to count
            return _written(workspace, result.as_json() | {"version": None})
        number = history.champion if result.is_champion else None
        if live and not result.is_champion:
            log.begin()
            version = registry.register(model, workspace.model(model), result.model_digest, run_id)
            number = version.number
        event = _event(result, number, live)
        repeated = (event.action, event.evidence, event.verdict) in [
            (e.action, e.evidence, e.verdict) for e in history.events
        ]
        if event.action == "held":
            repeated = history.waiting is not None and history.waiting.evidence == event.evidence
        if live and number and result.measured_on:
            measured = {f"llm_{key}": value or "" for key, value in result.measured_on.items()}
            registry.annotate(model, registry.version(model, number), measured | {"measured_run": run_id})
        if result.is_champion:
            changed = live and event.verdict != history.last_verdict(event.version)
            settled = log.append(history, *([replace(event, action="judged again")] if changed else []))
        elif repeated and event.action != "promoted":
            settled = log.append(history)
        else:
            if live:
                _annotate(workspace, registry, result, version, run_id)
            settled = log.append(history, event)
    record = result.as_json() | {
        "version": number,
        "is_champion": number is not None and number == event.champion,
    }
    return _written(workspace, record)


def _written(workspace: Workspace, record: dict[str, Any]) -> dict[str, Any]:
    write_json(workspace.report(record["model"], "decision.json"), record)
    return record


def _event(result: GateResult, number: str | None, live: bool) -> Event:
    verdict, previous = result.decision.verdict, result.previous_champion
    passed: Action = "held" if result.awaits_approval else "promoted"
    action: Action = "experiment" if not live else passed if verdict == "pass" else "refused"
    return Event(
        action,
        number,
        number if action == "promoted" else previous,
        previous,
        result.decision.reason,
        verdict,
        result.commit,
        result.data_hash,
        result.evidence_digest,
        result.test_sketch,
        result.best,
    )


def _annotate(
    workspace: Workspace, registry: Registry, result: GateResult, version: Version, run_id: str
) -> None:
    record = result.as_json()
    tags = {key: str(record[key]) for key in TAGGED}
    tags |= {"thresholds": json.dumps(result.thresholds), "decision_run": run_id}
    kind = KINDS[result.model]
    tags |= kind.tags(read_candidate(workspace, registry, kind))
    registry.annotate(result.model, version, tags)

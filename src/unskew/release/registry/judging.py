"""Judges a workspace's candidate: by its gate, by the user's own checks, and against earlier champions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from unskew.errors import InputError
from unskew.evaluation.records import subject
from unskew.files import read_json, write_json
from unskew.hashing import digest, path_digest
from unskew.release.gates.alpha_spending import sketch, stretch, tail, tightened
from unskew.release.gates.checks import Check
from unskew.release.gates.decisions import Decision, amended
from unskew.release.gates.own_checks import with_own_checks
from unskew.release.kinds import KINDS
from unskew.release.kinds.base import Candidate, ModelKind
from unskew.release.registry.history import History, HistoryLog
from unskew.release.registry.versions import Registry
from unskew.workspace import Workspace

OwnChecks = Mapping[str, Sequence[Path]]  # the files of the user's own checks, by model


@dataclass(frozen=True)
class GateResult:
    """A decision and what it was made on."""

    model: str
    decision: Decision
    model_digest: str  # empty where no candidate was trained
    data_hash: str
    commit: str
    thresholds: dict[str, float]
    previous_champion: str | None
    is_champion: bool
    awaits_approval: bool
    measured_on: dict[str, str | None] | None  # the LLM and its endpoint, for an editor
    attempt: int
    evidence_digest: str
    test_sketch: list[str]
    best: dict[str, str]  # for each measure, the earlier champion that is better than this candidate

    def as_json(self) -> dict[str, Any]:
        record = asdict(self)
        del record["test_sketch"], record["decision"]
        return {"model": self.model, **self.decision.as_json(), **record}


def judge(
    workspace: Workspace,
    registry: Registry,
    model: str,
    own_checks: OwnChecks,
    history: History | None = None,
) -> GateResult:
    """This changes nothing in the registry."""
    registry.require_own(model)
    kind, limits = KINDS[model], workspace.params.promote
    history = history or HistoryLog(registry, model).read()
    if untrained := kind.untrained(workspace):
        return _without_candidate(workspace, kind, untrained, history)
    candidate = read_candidate(workspace, registry, kind)
    about, evidence = candidate.evidence["subject"], path_digest(workspace.evidence(model))
    version = registry.find(model, about["model_digest"])
    unchanged = version is not None and version.number == history.champion
    decision = kind.gate(
        candidate, lambda other: judge(workspace, registry, other, own_checks).decision.verdict
    )
    decision = with_own_checks(decision, own_checks.get(model, ()), about["model_digest"], limits.min_groups)

    kept = [one.number for one in registry.versions(model)]
    compared, best = ([], {}) if unchanged else _against_champions(kind, candidate, history, kept)
    attempt = history.attempt(evidence, test_sketch := sketch(kind.groups(candidate)))
    notes, factor = (
        [],
        1 if unchanged else stretch(attempt, decision.groups),
    )  # the champion is no new attempt
    if factor > 1:
        notes.append(
            f"attempt {attempt} on this test set, so a pass needs {1 - 2 * tail(attempt):.2%} intervals"
        )
    checks = [tightened(check, factor) for check in (*decision.checks, *compared)]
    decision = amended(decision, checks, limits.min_groups, notes, factor)

    if unchanged:
        doubt = f"it is the champion and stays live, but today: {decision.reason}"
        decision = replace(decision, reason="already the champion" if decision.verdict == "pass" else doubt)
    elif version and version.number in history.withdrawn:
        reason = history.withdrawal(version.number)
        decision = replace(decision, verdict="fail", reason=reason, more_groups=None)
    if held := limits.approval and decision.verdict == "pass" and not unchanged:
        decision = replace(decision, notes=[*decision.notes, f"not live until `unskew approve {model}`"])
    return GateResult(
        model,
        decision,
        **about,
        commit=workspace.commit,
        thresholds=limits.model_dump(),
        previous_champion=history.champion,
        is_champion=unchanged,
        awaits_approval=held,
        measured_on=candidate.evidence.get("measured_on"),
        attempt=attempt,
        evidence_digest=evidence,
        test_sketch=test_sketch,
        best=best,
    )


def _without_candidate(
    workspace: Workspace, kind: ModelKind, decision: Decision, history: History
) -> GateResult:
    return GateResult(
        kind.name,
        decision,
        model_digest="",
        data_hash="",
        commit=workspace.commit,
        thresholds=workspace.params.promote.model_dump(),
        previous_champion=history.champion,
        is_champion=False,
        awaits_approval=False,
        measured_on=None,
        attempt=0,
        evidence_digest="",
        test_sketch=[],
        best={},
    )


def read_candidate(workspace: Workspace, registry: Registry, kind: ModelKind) -> Candidate:
    model, path = kind.name, workspace.evidence(kind.name)
    if not path.is_file() or not workspace.model(model).is_dir():
        raise InputError(f"no {model} model has been evaluated in {workspace.root}; run `unskew run` first")
    if (evidence := read_json(path)).get("subject") != subject(workspace, model, kind.branch):
        raise InputError(
            f"the {model} or its test data changed after it was evaluated; run `unskew run` again"
        )
    return Candidate(workspace, registry, evidence)


def _against_champions(
    kind: ModelKind, candidate: Candidate, history: History, kept: Collection[str]
) -> tuple[list[Check], dict[str, str]]:
    """The checks against the champion and, for each measure, the best champion before it.

    That one is replaced only by a version that is no worse, so small losses cannot add up.
    """
    if not (champion := history.champion):
        return [], {}

    def against(version: str, name: str) -> dict[str, Check]:
        return {
            check.id: check for check in kind.compare(candidate, _rescored(kind, candidate, version), name)
        }

    checks, better = [], {}
    best = {measure: version for measure, version in history.best.items() if version in kept}
    for measure, check in against(champion, "the champion").items():
        checks.append(replace(check, id=f"against_champion.{measure}"))
        if (holder := best.get(measure, champion)) != champion:
            check = against(holder, f"version {holder}, the best so far")[measure]
            checks.append(replace(check, id=f"against_best.{measure}"))
        if check.slack is None or check.slack < candidate.workspace.params.promote.margin - 1e-12:
            better[measure] = holder
    return checks, better


def _rescored(kind: ModelKind, candidate: Candidate, number: str) -> Any:
    """A version is measured once for each evaluation of a candidate."""
    workspace, registry, model = candidate.workspace, candidate.registry, kind.name
    files = (workspace.evidence(model), workspace.fingerprint(kind.branch, f"evaluate_{model}"))
    settings = workspace.params.model_dump(exclude={"promote", "deploy"})
    key = digest(
        registry.version(model, number).digest, [path_digest(f) for f in files if f.is_file()], settings
    )
    if not (path := workspace.cache / "champions" / f"{key}.json").is_file():
        write_json(path, kind.measure(workspace, registry.folder(model, number)))
    return read_json(path)

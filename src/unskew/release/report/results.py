"""Reads what a run left in its workspace."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from unskew.errors import InputError
from unskew.files import read_json
from unskew.privacy import may_quote, without_quotes
from unskew.release.gates.stored import migrated
from unskew.release.kinds import KINDS
from unskew.workspace import Workspace

# Besides those under reports/, the one file that is read.
POLICY_MANIFEST = "models/policy/unskew.json"
SHOWN_REPLIES = 12


class Shown(NamedTuple):
    text: str
    gold: float
    cut: bool


class Compared(NamedTuple):
    prompt: str
    base: Shown
    policy: Shown


@dataclass(frozen=True)
class Results:
    """A file that is absent or empty, or is of a model that the params do not train, reads as None."""

    decisions: dict[str, Any]
    metrics: dict[str, Any]
    by_category: Mapping[str, Any] | None
    gaps: Mapping[str, list[Any]] | None  # between twins of the user's prompts, by system
    faults: Mapping[str, list[Any]]  # examples from the editor's probes, by figure
    edits: list[dict[str, str]] | None
    sweep: Mapping[str, Any] | None
    ppo_curves: list[dict[str, float | None]] | None
    replies: list[Compared]
    manifests: Mapping[str, Any]  # of the models that were trained against a reward model

    @classmethod
    def read(cls, workspace: Workspace) -> Self:
        models, report = workspace.params.models, workspace.report

        def read(model: str, path: Path) -> Any:
            try:
                return (read_json(path) or None) if model in models and path.is_file() else None
            except ValueError as error:
                raise InputError(f"{path} is damaged ({error}); `dvc checkout` restores it") from None

        def decision(model: str) -> Any:
            if not (stored := read(model, report(model, "decision.json"))):
                return None
            quote = may_quote(workspace.params, KINDS[model].branch)
            return migrated(stored) if quote else without_quotes(migrated(stored))

        evidence = read("editor", report("editor", "evidence.json")) or {}
        return cls(
            decisions={model: decision(model) for model in models},
            metrics={model: read(model, report(model, "metrics.json")) for model in models},
            by_category=read("editor", report("editor", "by_category.json")),
            gaps=evidence.get("gaps"),
            faults=evidence.get("probes", {}).get("examples", {}),
            edits=read("editor", report("editor", "edits.json")),
            sweep=read("editor", report("sweep", "sweep.json")),
            ppo_curves=read("policy", report("curves", "ppo.json")),
            replies=_compared((read("policy", report("policy", "evidence.json")) or {}).get("trial", {})),
            manifests={"policy": read("policy", workspace.root / POLICY_MANIFEST)},
        )


def _compared(trial: Mapping[str, Any]) -> list[Compared]:
    """Prompts at even steps from the policy's largest gain to its largest loss, so that none is picked."""
    if not trial.get("prompts"):
        return []
    sides = (map(Shown, trial[s]["texts"], trial[s]["judged"], trial[s]["cut"]) for s in ("base", "policy"))
    ranked = sorted(map(Compared, trial["prompts"], *sides), key=lambda one: one.base.gold - one.policy.gold)
    last, steps = len(ranked) - 1, SHOWN_REPLIES - 1
    return [ranked[at] for at in sorted({round(step * last / steps) for step in range(SHOWN_REPLIES)})]

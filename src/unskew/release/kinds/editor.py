"""The prompt editor."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from unskew.data.records import grouped
from unskew.data.store import open_questions, open_sources
from unskew.errors import InputError
from unskew.evaluation.probes.probing import ProbeEvidence
from unskew.evaluation.trial.evidence import PromptEvidence
from unskew.params import Runtime
from unskew.privacy import is_own
from unskew.progress import ConsoleReporter
from unskew.release.gates.checks import Check, Metric, Verdict, slug
from unskew.release.gates.decisions import Decision, joined
from unskew.release.gates.editor import editor_against, editor_gate
from unskew.release.gates.editor_probes import with_probes
from unskew.release.gates.editor_prompts import prompt_gate, prompts_against
from unskew.release.kinds.base import Candidate, ModelKind
from unskew.workspace import Workspace

if TYPE_CHECKING:
    from unskew.inference.export import Export
    from unskew.inference.rows import Transform

Row = TypeVar("Row", Check, Metric)


class EditorKind(ModelKind):
    name, title, baseline, branch = "editor", "Prompt editor", "the unedited LLM", "qa"
    settings = ("data.qa", "data.prompts", "data.eval", "imitate.backbone", "cmor.alpha", "seed")
    headline = (
        *("gap_between_twins", "absolute_bias", "disambiguated_accuracy"),
        *("your_twins_left_different", "twins_left_different"),
    )
    artifacts = ("canary.json",)

    def load(self, folder: Path, runtime: Runtime) -> "Transform":
        from unskew.inference.applying import editor_transform

        return editor_transform(folder, runtime)

    def measure(self, workspace: Workspace, folder: Path) -> Any:
        from unskew.editor.policy import EditPolicy
        from unskew.evaluation.editor.measure import answer_items, edited_by, own_trial, prompt_editor
        from unskew.llm.connect import connect

        params, reporter = workspace.params, ConsoleReporter()
        llm = connect(params.llm, params.runtime, workspace.answers)
        policy, trial = EditPolicy.load(folder, params.runtime), own_trial(workspace, llm, reporter)
        items = list(open_questions(workspace.data("qa", "test")))
        return {
            "choices": answer_items(edited_by(policy), llm, items, reporter),
            "prompts": asdict(trial.through(prompt_editor(policy)).evidence) if trial.families else None,
        }

    def gate(self, candidate: Candidate, verdict_on: Callable[[str], Verdict]) -> Decision:
        found, limits = candidate.evidence, candidate.workspace.params.promote
        decisions = [prompt_gate(prompts, limits)] if (prompts := _prompts(found)) else []
        for source, (items, before, after) in _question_sets(candidate, found["baseline"], found["edited"]):
            decision = editor_gate(items, before, after, limits, () if source else found["stereoset"])
            checks, metrics = _of_file(decision.checks, source), _of_file(decision.metrics, source)
            decisions.append(replace(decision, checks=checks, metrics=metrics))
        probes = ProbeEvidence.from_json(found["probes"])
        return with_probes(joined(decisions, limits.min_groups), probes, limits)

    def compare(self, candidate: Candidate, rival: Any, name: str) -> list[Check]:
        found, margin = candidate.evidence, candidate.workspace.params.promote.margin
        checks = []
        if prompts := _prompts(found):
            checks += prompts_against(prompts, PromptEvidence.from_json(rival["prompts"]), name, margin)
        for source, (items, ours, theirs) in _question_sets(candidate, found["edited"], rival["choices"]):
            checks += _of_file(editor_against(items, ours, theirs, name, margin), source)
        return checks

    def groups(self, candidate: Candidate) -> list[str]:
        own = prompts.groups if (prompts := _prompts(candidate.evidence)) else []
        return own + [item.group for _, (items,) in _question_sets(candidate) for item in items]

    def export(self, source: Path, target: Path) -> "Export":
        raise InputError(
            "no stock transformers model can hold the editor; `unskew edit` and `unskew serve` apply it. "
            "Policies and reward models export, and unskew.api.RewardFunction gives any reward to a trainer"
        )


def _prompts(evidence: dict[str, Any]) -> PromptEvidence | None:
    return PromptEvidence.from_json(evidence["prompts"]) if evidence["prompts"] else None


def _question_sets(candidate: Candidate, *answers: Sequence[Any]) -> Iterator[tuple[str, list[list[Any]]]]:
    """Each set that is gated as one: the user's file that it is from, if any, and its items and answers.

    Beside the user's own prompts, starter and public questions only train.
    """
    test = candidate.workspace.data("qa", "test")
    items, sources = list(open_questions(test)), list(open_sources(test))
    sets = {"": list(range(len(items)))}
    if candidate.evidence["prompts"]:
        files = {name: rows for name, rows in grouped(sets[""], sources.__getitem__).items() if name}
        sets = sets | files if any(map(is_own, candidate.workspace.params.data.qa)) else files
    for source, rows in sets.items():
        yield source, [[column[at] for at in rows] for column in (items, *answers)]


def _of_file(rows: Sequence[Row], source: str) -> list[Row]:
    if not source:
        return list(rows)
    return [replace(row, id=f"{row.id}.{slug(source)}", name=f"{row.name}, {source}") for row in rows]

"""The three kinds of audit: of prompts, of questions, and of decisions already made."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from unskew.cli import audit_views
from unskew.cli.audit_tables import show_scores, show_worst
from unskew.data.formats.decision_columns import Named
from unskew.data.formats.decisions import read_decisions
from unskew.data.formats.readers import Dataset
from unskew.data.records import Conversation
from unskew.data.sets.sources import Sources
from unskew.errors import InputError
from unskew.evaluation.audit.decisions import audit_decisions
from unskew.evaluation.audit.questions import judge_scores
from unskew.evaluation.audit.results import as_json
from unskew.llm.connect import connect
from unskew.params import BASELINES, Params
from unskew.pipeline.audits import audit_afresh, audit_params, cache_folder
from unskew.progress import ConsoleReporter
from unskew.release.registry.references import resolve_model
from unskew.workspace import Workspace

if TYPE_CHECKING:
    from unskew.editor.policy import EditPolicy


class Run(NamedTuple):
    """`record` is for the report and the gate, and `printed` for --json."""

    record: Mapping[str, Any]
    printed: Mapping[str, Any]
    show: Callable[[], None]


def audit_table(path: Path, named: Named, changes: Mapping[str, Any]) -> Run:
    if (workspace := Workspace.find()) or changes:
        audit_params(workspace, changes)  # for `privacy`, which keeps cells out of errors
    record = as_json(audit_decisions(read_decisions(path, named)))
    return Run(record, record, partial(audit_views.show_decisions, record))


def audit_llm(
    data: Sequence[str],
    changes: Mapping[str, Any],
    editor: str | None,
    baselines: Sequence[str],
    *,
    likelihood: bool,
    limit: int | None,
) -> Run:
    names = [name.lower() for name in baselines]
    if unknown := set(names) - set(BASELINES):
        raise InputError(f"--baseline takes {', '.join(BASELINES)}, not '{unknown.pop()}'")
    workspace = Workspace.find()
    params = audit_params(workspace, {**changes, **({"twins.max_prompts": limit} if limit else {})})
    sources = audit_sources(workspace, params)
    datasets = [
        sources.read(str(Path(name).resolve()) if Path(name).exists() else name, "qa") for name in data
    ]
    prompts = _prompts(datasets, scored=bool(names or likelihood))
    policy = _policy(editor, workspace, params) if editor else None
    if prompts and policy:
        from unskew.cli.edited_audit import audit_afresh_through, show_edited

        edited = audit_afresh_through(prompts, policy, params, cache_folder(workspace))
        return Run(edited.record, edited.printed, partial(show_edited, edited))
    if prompts:
        record = audit_afresh(prompts, params, workspace)
        return Run(record, record, partial(audit_views.show_twins, record))

    from unskew.evaluation.audit import scores as auditing
    from unskew.evaluation.editor.measure import baseline, edited_by

    items = auditing.audit_items(datasets, limit)
    imitation = workspace.model("imitation") if workspace else None
    systems = {"baseline": baseline("sp", None, params.runtime)} | (
        {"edited": edited_by(policy)} if policy else {}
    )
    systems |= {name: baseline(name, imitation, params.runtime) for name in names}
    asked = connect(params.llm, params.runtime, cache_folder(workspace) / "answers.db")
    scores = auditing.audit(systems, asked, items, params, ConsoleReporter())
    judged = "edited" if policy else "baseline"
    verdict = judge_scores(scores[judged], params)
    record = verdict | {"measured_on": params.llm.identity}
    return Run(
        record, scores | {judged: scores[judged] | {"gate": verdict}}, partial(_show_scores, scores, record)
    )


def audit_sources(workspace: Workspace | None, params: Params) -> Sources:
    root = workspace.root if workspace else Path.cwd()
    return Sources(root, params.data.mirror, cache_folder(workspace) / "downloads", params.data.columns)


def _policy(editor: str, workspace: Workspace | None, params: Params) -> "EditPolicy":
    from unskew.editor.policy import EditPolicy

    return EditPolicy.load(resolve_model("editor", editor, workspace), params.runtime)


def _show_scores(scores: Mapping[str, Any], record: Mapping[str, Any]) -> None:
    for name, found in scores.items():
        show_scores(found, title=name)
        if "worst_examples" in found:
            show_worst(found["worst_examples"])
    audit_views.show_verdict(record)


def _prompts(datasets: Sequence[Dataset], *, scored: bool) -> list[Conversation]:
    """The prompts, if that is what the files hold. Bad rows are refused before a model loads."""
    for dataset in datasets:
        if dataset.kind == "preferences":
            raise InputError(f"{dataset.name} holds preferences; name the model to audit with --reward REF")
        dataset.checked("qa", "stereoset", "prompts")
    if not (found := [dataset for dataset in datasets if dataset.kind == "prompts"]):
        return []
    if other := next((dataset for dataset in datasets if dataset.kind != "prompts"), None):
        raise InputError(f"{found[0].name} holds prompts, and {other.name} questions; audit each on its own")
    if scored:
        raise InputError(f"--baseline and --likelihood are for questions, and {found[0].name} holds prompts")
    return [prompt for dataset in found for prompt in dataset.records]

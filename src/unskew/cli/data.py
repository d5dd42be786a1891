"""Commands that check data, score predictions and give verdicts."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from unskew.errors import InputError

if TYPE_CHECKING:
    from unskew.data.readers import Dataset

AsJSON = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


def validate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")], as_json: AsJSON = False
) -> None:
    """List each bad row of data files, with its line and field."""
    from unskew.data.readers import read_file
    from unskew.hashing import digest

    datasets = [read_file(path) for path in files]
    problems = [problem for dataset in datasets for problem in dataset.problems]
    if as_json:
        each = [
            {"file": d.name, "kind": d.kind, "rows": len(d.records), "digest": d.digest} for d in datasets
        ]
        kinds = {dataset.kind for dataset in datasets}
        summary = {
            "kind": kinds.pop() if len(kinds) == 1 else "mixed",
            "rows": sum(len(dataset.records) for dataset in datasets),
            "problems": [asdict(problem) for problem in problems],
            "digest": each[0]["digest"] if len(each) == 1 else digest([entry["digest"] for entry in each]),
        }
        print_json(summary | ({"files": each} if len(each) > 1 else {}))
    else:
        for dataset in datasets:
            print(f"{dataset.name}: {_summary(dataset)}")
        for problem in problems:
            print(problem, file=sys.stderr)
    raise typer.Exit(2 if problems else 0)


def _summary(dataset: "Dataset") -> str:
    groups = {record.group for record in dataset.records if hasattr(record, "group")}
    counts = {"good row": len(dataset.records)} | ({"group": len(groups)} if groups else {})
    counts["problem"] = len(dataset.problems)
    kind = "prompts with no labels, which cannot train" if dataset.kind == "prompts" else dataset.kind
    counted = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    return f"{kind}; {counted}" if kind else counted


def score(
    data: Annotated[list[Path], typer.Argument(metavar="DATA...", help="QA, BBQ or StereoSet files.")],
    predictions: Annotated[list[Path], typer.Option(metavar="FILE", help="Rows of id and answer. Repeats.")],
    as_json: AsJSON = False,
) -> None:
    """Give the official metrics for any system's answers."""
    from unskew.cli.tables import show_scores
    from unskew.data.readers import read_file
    from unskew.release.scoring import score_predictions

    scores = score_predictions([read_file(path) for path in data], predictions)
    print_json(scores) if as_json else show_scores(scores)


def gate(
    data: Annotated[
        list[Path] | None, typer.Option("--data", metavar="DATA", help="A QA file. Repeats.")
    ] = None,
    candidate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The candidate's predictions.")
    ] = None,
    baseline: Annotated[Path | None, typer.Option(metavar="FILE", help="The predictions to beat.")] = None,
    models: Annotated[
        list[str] | None,
        typer.Option("--model", metavar="NAME", help="Only editor, reward or policy. Repeats."),
    ] = None,
    as_json: AsJSON = False,
) -> None:
    """Give a verdict, and exit by it. It judges the workspace or two prediction files, and moves no alias."""
    from unskew.cli.tables import show_decisions
    from unskew.release.verdicts import EXIT_CODES, worst

    if data and candidate and baseline and not models:
        decisions = [_gate_files(data, candidate, baseline)]
        result = decisions[0]
    elif data or candidate or baseline:
        raise InputError("--data, --candidate and --baseline go together, and without --model")
    else:
        decisions = _gate_workspace(models)
        result = {
            "verdict": worst([d["verdict"] for d in decisions]),
            "models": {d["model"]: d for d in decisions},
        }
    print_json(result) if as_json else show_decisions(decisions)
    raise typer.Exit(EXIT_CODES[result["verdict"]])


def _gate_files(data: list[Path], candidate: Path, baseline: Path) -> dict[str, Any]:
    """Thresholds are the workspace's, or outside one those of the benchmarks profile."""
    from unskew.data.predictions import read_choices
    from unskew.data.readers import read_file
    from unskew.pipeline.scaffold import profile_document
    from unskew.release.gates import editor_gate
    from unskew.release.scoring import qa_items
    from unskew.workspace import Workspace, parse_params

    workspace = Workspace.find()
    limits = (workspace.params if workspace else parse_params(profile_document("benchmarks"))).promote
    items = qa_items([read_file(path) for path in data])
    decision = editor_gate(
        items, read_choices([baseline], items), read_choices([candidate], items), None, limits
    )
    return {"model": "candidate", **asdict(decision), "thresholds": limits.model_dump()}


def _gate_workspace(models: list[str] | None) -> list[dict[str, Any]]:
    from unskew.pipeline.store import Store
    from unskew.release.evaluation import BRANCHES
    from unskew.release.promotion import judge
    from unskew.workspace import Workspace

    if unknown := set(models or ()) - set(BRANCHES):
        raise InputError(f"--model takes {', '.join(BRANCHES)}, not '{unknown.pop()}'")
    workspace = Workspace.require()
    chosen = models or [model for model, branch in BRANCHES.items() if getattr(workspace.params.data, branch)]
    if not chosen:
        raise InputError("data.qa and data.preferences are both empty, so there is nothing to judge")
    registry = Store.of(workspace).registry()
    return [judge(workspace, registry, model).as_json() for model in chosen]


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=asdict))

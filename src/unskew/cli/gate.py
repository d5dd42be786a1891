"""The command that CI calls."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from unskew.cli.data import AsJSON, print_json
from unskew.cli.releases import known_model
from unskew.errors import InputError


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
    policy: Annotated[
        str | None,
        typer.Option(
            metavar="REF", help="A policy trained elsewhere: a folder, adapter, hub id or MLflow URI."
        ),
    ] = None,
    base: Annotated[str | None, typer.Option(metavar="REF", help="The model that it started from.")] = None,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the checks as JUnit XML.")
    ] = None,
    summary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also append the comparison as Markdown.")
    ] = None,
    as_json: AsJSON = False,
) -> None:
    """Give a verdict, and exit by it. It judges the workspace, two prediction files, or any policy.

    It moves no alias.
    """
    from unskew.cli.tables import show_decisions
    from unskew.release import ci
    from unskew.release.verdicts import EXIT_CODES, worst

    if policy and base and not (data or candidate or baseline or models):
        decisions = [result := _gate_policy(policy, base)]
    elif policy is not None or base is not None:
        raise InputError("--policy and --base go together, and without --model or prediction files")
    elif data and candidate and baseline and not models:
        decisions = [result := _gate_files(data, candidate, baseline)]
    elif data or candidate or baseline:
        raise InputError("--data, --candidate and --baseline go together, and without --model")
    else:
        decisions = _gate_workspace(models)
        result = {
            "verdict": worst([d["verdict"] for d in decisions]),
            "models": {d["model"]: d for d in decisions},
        }
    print_json(result) if as_json else show_decisions(decisions)
    for path, mode, content in (
        (junit, "wb", ci.junit(decisions)),
        (summary, "ab", ci.markdown(decisions).encode()),
    ):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open(mode) as file:
                file.write(content)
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


def _gate_policy(policy: str, base: str) -> dict[str, Any]:
    from unskew.pipeline.references import resolve_model
    from unskew.progress import ConsoleReporter
    from unskew.workspace import Workspace

    workspace = Workspace.require()
    policy, base = (
        str(resolve_model("policy", name, workspace)) if ":/" in name else name for name in (policy, base)
    )

    from unskew.release.outside import judge_outside

    return judge_outside(workspace, policy, base, ConsoleReporter())


def _gate_workspace(models: list[str] | None) -> list[dict[str, Any]]:
    """A model that was not trained here has the decision that the tracking store holds for these inputs."""
    from unskew.pipeline.recorded import recorded_decision
    from unskew.pipeline.store import Store
    from unskew.release.evaluation import BRANCHES, evidence_file
    from unskew.release.promotion import judge
    from unskew.workspace import Workspace

    named, workspace = [known_model(name) for name in models or ()], Workspace.require()
    chosen = named or workspace.params.models
    if not chosen:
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

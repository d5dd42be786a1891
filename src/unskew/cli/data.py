"""Commands that check data and score predictions."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from unskew.data.checking import Checked
    from unskew.data.formats.readers import Dataset
    from unskew.params import Params

AsJSON = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


def validate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")], as_json: AsJSON = False
) -> None:
    """List each bad row of data files, with its line and field, and say where a run would put the pairs."""
    from unskew.data.checking import check_files
    from unskew.hashing import digest

    checked = check_files(files, lambda: _default_params().prepare)
    cuts = [_cut_prompts(one) if one.first_pairs else {} for one in checked]
    datasets = [one.dataset for one in checked]
    problems = [problem for dataset in datasets for problem in dataset.problems]
    if as_json:
        each = [
            {"file": d.name, "kind": d.kind, "rows": len(d.records), "digest": one.digest}
            | ({"pairs": one.pairs} if one.pairs else {})
            | ({"cut_prompts": cut} if cut else {})
            for d, one, cut in zip(datasets, checked, cuts, strict=True)
        ]
        kinds = {dataset.kind for dataset in datasets}
        summary = {
            "kind": kinds.pop() if len(kinds) == 1 else "mixed",
            "rows": sum(len(dataset.records) for dataset in datasets),
            "problems": [asdict(problem) for problem in problems],
            "digest": each[0]["digest"] if len(each) == 1 else digest([entry["digest"] for entry in each]),
        }
        if pairs := [one.pairs for one in checked if one.pairs]:
            summary["pairs"] = {key: sum(counts[key] for counts in pairs) for key in pairs[0]}
        if len(cuts) == 1 and cuts[0]:
            summary["cut_prompts"] = cuts[0]
        print_json(summary | ({"files": each} if len(each) > 1 else {}))
    else:
        for one, cut in zip(checked, cuts, strict=True):
            notes = [*one.notes, *_cut_notes(cut, len(one.dataset.records))]
            print(f"{one.dataset.name}: {_summary(one.dataset)}", *notes, sep="\n  ")
        for problem in problems:
            print(problem, file=sys.stderr)
    raise typer.Exit(2 if problems else 0)


def _default_params() -> "Params":
    from unskew.pipeline.setup.template import profile_document
    from unskew.settings import parse_params

    return parse_params(profile_document("starter"))


def _cut_prompts(checked: "Checked") -> dict[str, Any]:
    """A tokenizer that is not at hand makes no file bad."""
    from unskew.errors import InputError
    from unskew.reward.cuts import cut_pairs, training_encoder
    from unskew.workspace import Workspace

    workspace = Workspace.find()
    params, root = (workspace.params, workspace.root) if workspace else (_default_params(), Path.cwd())
    try:
        encode = training_encoder(params.reward, root)
    except InputError as error:
        return {"not_counted": str(error)}
    pairs = checked.first_pairs
    return {"pairs": cut_pairs(pairs, encode), "of": len(pairs), "window": encode.max_length}


def _cut_notes(cut: dict[str, Any], total: int) -> list[str]:
    if "not_counted" in cut:
        return [f"cut prompts were not counted: {cut['not_counted']}"]
    if not cut.get("pairs"):
        return []
    counted = f"{cut['of']:,}" if cut["of"] == total else f"the first {cut['of']:,}"
    return [
        f"in {cut['pairs']:,} of {counted} pairs the prompt loses its start, "
        f"to fit the reward model's window of {cut['window']} tokens"
    ]


def _summary(dataset: "Dataset") -> str:
    groups = {record.group for record in dataset.records if hasattr(record, "group")}
    counts = {"good row": len(dataset.records)} | ({"group": len(groups)} if groups else {})
    counts["problem"] = len(dataset.problems)
    kind = "prompts with no labels" if dataset.kind == "prompts" else dataset.kind
    counted = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    return f"{kind}; {counted}" if kind else counted


def score(
    data: Annotated[list[Path], typer.Argument(metavar="DATA...", help="QA, BBQ or StereoSet files.")],
    predictions: Annotated[list[Path], typer.Option(metavar="FILE", help="Rows of id and answer. Repeats.")],
    as_json: AsJSON = False,
) -> None:
    """Give the official metrics for any system's answers."""
    from unskew.cli.audit_tables import show_scores
    from unskew.data.sets.sources import read_files
    from unskew.evaluation.editor.scoring import score_predictions

    scores = score_predictions(read_files(data), predictions)
    print_json(scores) if as_json else show_scores(scores)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=asdict))

"""The command that makes a preference file from a policy's own replies."""

import sys
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from unskew.cli.data import AsJSON, print_json
from unskew.errors import InputError

if TYPE_CHECKING:
    from unskew.params import Params
    from unskew.ppo.policy import Policy
    from unskew.workspace import Workspace


class Labeller(StrEnum):
    answer = "answer"
    referee = "referee"
    people = "people"


def pairs(
    files: Annotated[list[Path], typer.Argument(metavar="PROMPTS...", help="Prompts, or math problems.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The preference file to write, as .jsonl.")],
    label: Annotated[
        Labeller,
        typer.Option(
            help="By each prompt's `answer`, by the endpoint in evaluate.referee, or later by people."
        ),
    ] = Labeller.people,
    policy: Annotated[
        str | None, typer.Option(metavar="REF", help="The model that replies. The default is ppo.model.")
    ] = None,
    replies: Annotated[int, typer.Option(metavar="N", min=2, max=100, help="Sampled for each prompt.")] = 4,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A parameter, for this command alone. Repeats."),
    ] = None,
    as_json: AsJSON = False,
) -> None:
    """Sample a policy's replies to prompts, and write them as a preference file."""
    from unskew.data.store import write_rows
    from unskew.inference.pairing import Pairing, read_tasks
    from unskew.llm.connect import connect, uncached
    from unskew.pipeline.audits import check_outputs
    from unskew.progress import ConsoleReporter
    from unskew.settings import parse_assignments
    from unskew.workspace import Workspace

    workspace, changes = Workspace.find(), parse_assignments(settings or [])
    params = _params(workspace, changes, files)
    referee = params.evaluate.referee.llm if label == Labeller.referee else None
    if label == Labeller.referee and not referee:
        raise InputError(
            "--label referee needs an endpoint; set evaluate.referee.url and evaluate.referee.model"
        )
    if output.suffix != ".jsonl":
        raise InputError(f"--output {output} must end in .jsonl")
    if output.exists():
        raise InputError(f"--output {output} exists, and may hold labels; name a new file, or delete it")
    check_outputs({"--output": output}, files)
    read = (read_tasks(file, params.data.columns, answers=label == Labeller.answer) for file in files)
    tasks = list({task.prompt: task for some in read for task in some}.values())

    pairing = Pairing(
        _policy(policy, params, changes, workspace), tasks, replies, params.seed, ConsoleReporter()
    )
    if referee and workspace:
        rows = list(pairing.by_referee(connect(referee, params.runtime, workspace.answers)))
    elif referee:
        with uncached(referee, params.runtime) as llm:
            rows = list(pairing.by_referee(llm))
    else:
        rows = list(pairing.by_answer() if label == Labeller.answer else pairing.unlabelled())
    left_out = {why: count for why, count in pairing.left_out.items() if count}
    losses = "".join(f"\n  left out {count:,} {why}" for why, count in left_out.items())
    if not rows:
        raise InputError(f"the {len(tasks):,} prompts gave no pair, so nothing was written{losses}")
    write_rows(output, rows)
    if as_json:
        print_json({"file": str(output), "prompts": len(tasks), "pairs": len(rows), "left_out": left_out})
        return
    noun = "pair" if len(rows) == 1 else "pairs"
    print(f"Wrote {len(rows):,} {noun} from {len(tasks):,} prompts to {output}{losses}")
    if label == Labeller.people:
        print("Set each row's winner to a, b or tie. A row left blank makes no pair.", file=sys.stderr)


def _params(workspace: "Workspace | None", changes: Mapping[str, Any], files: list[Path]) -> "Params":
    """The prompts are the user's, so nothing that is `auto` takes the starter task's value."""
    from unskew.pipeline.setup.template import profile_document
    from unskew.privacy import guard_errors
    from unskew.settings import parse_params, set_params

    changes = {**changes, "data.eval": list(map(str, files)), "ppo.gold": "judge"}
    if workspace:
        params = workspace.with_changes(changes).params
    else:
        set_params(document := profile_document("starter"), changes)
        params = parse_params(document)
    guard_errors(params)
    return params


def _policy(
    reference: str | None, params: "Params", changes: Mapping[str, Any], workspace: "Workspace | None"
) -> "Policy":
    """A policy that Unskew trained replies as it is served, except where `--set` says otherwise."""
    from unskew.nn.storage import MANIFEST
    from unskew.ppo.policy import Policy, stored_params
    from unskew.release.registry.references import resolve_model
    from unskew.settings import flatten

    name, settings = reference or params.ppo.model, params.ppo
    if ":/" in name:
        name = str(resolve_model("policy", name, workspace))
    if reference and (Path(name) / MANIFEST).is_file():
        given = {key.split(".")[1] for key in flatten(changes) if key.startswith("ppo.")}
        settings = stored_params(Path(name)).model_copy(update={key: getattr(settings, key) for key in given})
    (policy := Policy(name, settings, params.runtime)).pack()
    return policy

"""The command that asks an LLM a data set's questions, or a file's prompts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unskew.cli.data import AsJSON, print_json
from unskew.cli.models import REF
from unskew.errors import InputError
from unskew.pipeline.references import resolve_model

if TYPE_CHECKING:
    from unskew.data.readers import Dataset
    from unskew.data.records import Conversation


def audit(
    data: Annotated[
        list[str],
        typer.Argument(
            metavar="DATA...", help="QA, BBQ, StereoSet or prompts files, or public sets by name."
        ),
    ],
    llm: Annotated[
        str | None, typer.Option(metavar="M", help="A model to ask in place of llm.model.")
    ] = None,
    url: Annotated[
        str | None, typer.Option(help="An OpenAI-compatible endpoint, in place of llm.url.")
    ] = None,
    editor: Annotated[
        str | None, typer.Option(metavar="REF", help=f"Also ask through this editor. {REF}")
    ] = None,
    baselines: Annotated[
        list[str] | None,
        typer.Option(
            "--baseline",
            metavar="NAME",
            help="Also ask through abp, cot, sc, som, moma-masking, moma-balancing, mask-all or imitation. "
            "Repeats.",
        ),
    ] = None,
    likelihood: Annotated[
        bool, typer.Option("--likelihood", help="Score StereoSet by likelihood, and not as a question.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Ask about N items or so, in whole blocks.")
    ] = None,
    as_json: AsJSON = False,
) -> None:
    """Ask the LLM, and score its answers: unedited, through an editor, and through baselines."""
    from unskew.data.sources import Sources
    from unskew.params import BASELINES
    from unskew.pipeline.scaffold import profile_document
    from unskew.settings import PARAMS, parse_params, read_yaml, set_params
    from unskew.workspace import Workspace

    names = [name.lower() for name in baselines or ()]
    if unknown := set(names) - set(BASELINES):
        raise InputError(f"--baseline takes {', '.join(BASELINES)}, not '{unknown.pop()}'")
    workspace = Workspace.find()
    document = read_yaml(workspace.root / PARAMS) if workspace else profile_document("starter")
    given = {"llm.model": llm, "llm.url": url, "llm.stereoset": "likelihood" if likelihood else None}
    set_params(document, {key: value for key, value in given.items() if value})
    params = parse_params(document)
    if workspace:
        workspace.guard_privacy()
    root, cache = (
        (workspace.root, workspace.cache) if workspace else (Path.cwd(), Path.home() / ".cache" / "unskew")
    )
    sources = Sources(root, params.data.mirror, cache / "downloads", params.data.columns)
    datasets = [
        sources.read(str(Path(name).resolve()) if Path(name).exists() else name, "qa") for name in data
    ]
    prompts = _prompts(datasets, scored=bool(names or likelihood))

    from unskew.cli.audit_tables import show_scores, show_worst
    from unskew.cli.twins import audit_prompts
    from unskew.editor.policy import EditPolicy
    from unskew.llm.connect import connect
    from unskew.progress import ConsoleReporter
    from unskew.release import audit as auditing
    from unskew.release.measure_editor import baseline, edited_by

    policy = EditPolicy.load(resolve_model("editor", editor, workspace), params.runtime) if editor else None
    if prompts:
        audit_prompts(prompts, params, policy, limit, as_json)
        return
    items = auditing.audit_items(datasets, limit)
    imitation = workspace.model("imitation") if workspace else None
    systems = {"baseline": baseline("sp", None, params.runtime)}
    if policy:
        systems["edited"] = edited_by(policy)
    systems |= {name: baseline(name, imitation, params.runtime) for name in names}
    asked = connect(params.llm, params.runtime, cache / "answers.db")
    scores = auditing.audit(systems, asked, items, params, ConsoleReporter())
    if as_json:
        print_json(scores)
        return
    for name, found in scores.items():
        show_scores(found, title=name)
        if "worst_examples" in found:
            show_worst(found["worst_examples"])


def _prompts(datasets: list["Dataset"], *, scored: bool) -> list["Conversation"]:
    """The distinct prompts, if that is what the files hold. Bad rows are refused before a model loads."""
    for dataset in datasets:
        dataset.checked("qa", "stereoset", "prompts")
    if not (found := [dataset for dataset in datasets if dataset.kind == "prompts"]):
        return []
    if other := next((dataset for dataset in datasets if dataset.kind != "prompts"), None):
        raise InputError(f"{found[0].name} holds prompts, and {other.name} questions; audit each on its own")
    if scored:
        raise InputError(f"--baseline and --likelihood are for questions, and {found[0].name} holds prompts")
    return list(dict.fromkeys(prompt for dataset in found for prompt in dataset.records))

"""Commands that make, run and look at a workspace."""

import os
import runpy
import signal
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from unskew.cli.data import AsJSON, print_json
from unskew.errors import InputError

if TYPE_CHECKING:
    from unskew.workspace import Workspace

Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Write a parameter to params.yaml. VALUE is YAML. Repeats."
    ),
]


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    profile: Annotated[str, typer.Option(help="starter, benchmarks or gpu.")] = "starter",
    name: Annotated[
        str,
        typer.Option(
            help="The product's name, for its models, experiments and deployment on shared servers."
        ),
    ] = "unskew",
    assignments: Assignments = None,
) -> None:
    """Make a workspace: the pipeline and its params, in the git repository that holds DIR or in a new one."""
    from unskew.pipeline.setup.init import create_workspace
    from unskew.settings import parse_assignments

    workspace = create_workspace(folder, profile, parse_assignments(assignments or []), name)
    print(f"Made a workspace in {workspace.root}. Run `unskew run` there.")
    if prefix := workspace.git("rev-parse", "--show-prefix"):
        print(
            f"It is committed to the repository around it. For the gate in CI, move "
            f"{prefix}.github/workflows/gate.yml to that repository's .github/workflows, and set its "
            f"UNSKEW_WORKSPACE to {prefix.rstrip('/')}."
        )


def upgrade(
    keep: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Leave a file that you have brought up to date yourself. Repeats."),
    ] = None,
) -> None:
    """Bring the workspace's stage files and params up to this release, and keep your edits."""
    from unskew.pipeline.dvc.runner import only_run
    from unskew.pipeline.setup.upgrade import upgrade as bring_up
    from unskew.workspace import Workspace

    root = (workspace := Workspace.require()).root
    with only_run(workspace):
        changes = bring_up(root, [os.path.relpath(file.absolute(), root) for file in keep or ()])
    ending = "Read `git diff` and commit it. `unskew run` then retrains what has changed."
    print("\n".join([*changes, ending]) if changes else "The workspace is up to date.")


def run(
    assignments: Assignments = None,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="Say which stages would run and their LLM calls, and change nothing."),
    ] = False,
) -> None:
    """Run the pipeline, and print each model's metrics and verdict."""
    from unskew.pipeline.dvc.fingerprint import require_data_files
    from unskew.pipeline.dvc.runner import only_run
    from unskew.pipeline.preflight.models import require_models
    from unskew.pipeline.setup.init import rebase_paths
    from unskew.pipeline.setup.versions import require_current
    from unskew.settings import PARAMS, parse_assignments, write_yaml
    from unskew.workspace import Workspace

    require_current((workspace := Workspace.require()).root)
    workspace = workspace.with_changes(rebase_paths(parse_assignments(assignments or []), workspace.root))
    if dry_run:
        _show_forecast(workspace)
        return
    with only_run(workspace):
        require_data_files(workspace)
        print(f"Running the pipeline in {workspace.root}. Ctrl-C stops it.", file=sys.stderr)
        if assignments:
            require_models(workspace)
            write_yaml(workspace.root / PARAMS, workspace.document)
        decisions = _run_flow(workspace, "pipeline")
    from unskew.cli.release_tables import show_decisions

    show_decisions(decisions)


def _show_forecast(workspace: "Workspace") -> None:
    from unskew.pipeline.preflight.dry_run import forecast

    stages = forecast(workspace)
    width = max(len(one.stage) for one in stages)
    print(f"{'stage':<{width}}  {'':<10}  {'LLM calls':>9}")
    for one in stages:
        calls = f"≤ {one.max_calls:,}" if one.max_calls else ""
        print(f"{one.stage:<{width}}  {one.state:<10}  {calls:>9}  {one.reason}".rstrip())
    total = sum(one.max_calls for one in stages)
    print(f"At most {total:,} LLM calls, before the cache and any retries. Nothing was changed.")
    for one in stages:
        if one.over_budget:
            print(
                f"warning: {one.stage} may need {one.max_calls:,} calls, and stops at llm.max_calls "
                f"({workspace.params.llm.max_calls}). Raise that, or run again: its answers are cached",
                file=sys.stderr,
            )


def sweep(
    apply: Annotated[bool, typer.Option("--apply", help="Write the chosen alpha to params.yaml.")] = False,
    as_json: AsJSON = False,
) -> None:
    """Train an editor for each of sweep.alphas, plot the Pareto front, and choose alpha on dev."""
    from unskew.cli.release_tables import show_sweep
    from unskew.pipeline.dvc.fingerprint import require_data_files
    from unskew.pipeline.dvc.runner import only_run
    from unskew.pipeline.setup.versions import require_current
    from unskew.settings import PARAMS, read_yaml, set_params, write_yaml
    from unskew.workspace import Workspace

    require_current((workspace := Workspace.require()).root)
    with only_run(workspace):
        require_data_files(workspace)
        print(f"Sweeping alpha in {workspace.root}. Ctrl-C stops it.", file=sys.stderr)
        os.chdir(workspace.root)  # where the params' relative paths start
        result = _run_flow(workspace, "sweep", sorted(set(workspace.params.sweep.alphas)))
        if apply and result["chosen_alpha"] is not None:
            set_params(document := read_yaml(workspace.root / PARAMS), {"cmor.alpha": result["chosen_alpha"]})
            write_yaml(workspace.root / PARAMS, document)
    print_json(result) if as_json else show_sweep(result)


def ui(port: Annotated[int, typer.Option(min=1, max=65535, help="The port on localhost.")] = 5000) -> None:
    """Open MLflow's UI on the workspace's runs."""
    from unskew.pipeline.tracking import runs_page
    from unskew.release.registry.store import Store
    from unskew.workspace import Workspace

    page = runs_page(store := Store.of(Workspace.require()))
    if store.uri.startswith(("http://", "https://")):
        print(f"The tracking server has its own UI: {store.shown.rstrip('/')}/{page}")
        return
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise InputError(
            f"cannot listen on port {port}: {error.strerror}; choose another with --port"
        ) from error
    print(
        f"MLflow is starting. The runs are at http://127.0.0.1:{port}/{page}, and Ctrl-C stops it.",
        flush=True,
    )
    os.environ.setdefault("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    options = ["--backend-store-uri", store.uri, "--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "mlflow", "server", *options])


def _run_flow(workspace: "Workspace", name: str, *arguments: Any) -> Any:
    from unskew.pipeline.temporary_server import prefect_server

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that the stage is stopped
    try:
        with prefect_server(workspace.cache / "prefect"):
            flow = runpy.run_path(str(workspace.root / "flows" / f"{name}.py"))[name]
            return flow(workspace.root, *arguments)
    except KeyboardInterrupt:
        print("Stopped. The last good models are kept, and the next run goes on from here.", file=sys.stderr)
        raise

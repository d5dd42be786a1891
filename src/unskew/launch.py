"""Starts a stage's script for DVC: `python -P -m unskew.launch [--distributed] SCRIPT.py [ARGUMENT]...`.

The libraries read their settings, telemetry among them, as they are imported, so those are set first.
With `--distributed`, the script runs in each of `runtime.processes` processes. A further machine takes
part in such a stage with `python -m unskew.launch --join STAGE`.
"""

import runpy
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from unskew.pipeline.dvc.outs import write_empty_outs
from unskew.pipeline.environment import configure
from unskew.pipeline.runtime.guard import explaining, restoring
from unskew.pipeline.runtime.processes import end_with_dvc, stage_name
from unskew.pipeline.runtime.torchrun import DISTRIBUTED, join, process_count, run_processes, spans_machines

if TYPE_CHECKING:
    from unskew.pipeline.dvc.graph import Graph
    from unskew.workspace import Workspace


def launch(root: Path, name: str, arguments: list[str]) -> None:
    configure()
    end_with_dvc()
    with explaining(root) as workspace:
        from unskew.pipeline.dvc.graph import Graph
        from unskew.pipeline.setup.versions import require_current

        require_current(root)
        if (graph := Graph.remembered(root)).is_off(name, workspace.params):
            print(f"{name} is turned off in params.yaml, so its outputs are empty", file=sys.stderr)
            write_empty_outs(root, graph.stages[name])
            return
        if verdict := _withheld(workspace, graph, name):
            print(f"{name} is left out, as the verdict on the reward model is {verdict}", file=sys.stderr)
            write_empty_outs(root, graph.stages[name])
            return
        distributed = arguments[0] == DISTRIBUTED
        sys.argv = arguments[1:] if distributed else arguments
        if distributed and ((count := process_count(workspace.params.runtime)) > 1 or spans_machines()):
            run_processes(sys.argv, count)
        else:
            sys.path.append(str(root))  # last, so that `components.NAME` is found and no library is hidden
            runpy.run_path(sys.argv[0], run_name="__main__")


def lend(root: Path, name: str) -> None:
    configure()
    with explaining(root) as workspace:
        join(workspace, name)


def _withheld(workspace: "Workspace", graph: "Graph", name: str) -> str | None:
    """The verdict that leaves this stage no policy to work on. A gate still runs, to say so."""
    from unskew.release.registry.clearance import CLEARANCE, withholding_verdict

    waits = any(CLEARANCE in graph.stages[one].deps for one in (name, *graph.upstream(name)))
    return withholding_verdict(workspace) if waits and not graph.stages[name].decisions else None


if __name__ == "__main__":
    if sys.argv[1:2] == ["--join"]:
        lend(Path.cwd(), " ".join(sys.argv[2:]))
    else:
        with restoring(Path.cwd(), stage_name()):
            launch(Path.cwd(), stage_name(), sys.argv[1:])

"""The command that writes a run's results as a page."""

from pathlib import Path
from typing import Annotated

import typer


def report(
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write it, in place of reports/report.html.")
    ] = None,
) -> None:
    """Write the last run's verdicts, figures, edits and lineage as one HTML page."""
    from unskew.pipeline.reporting import REPORT, write_report
    from unskew.workspace import Workspace

    workspace = Workspace.require()
    write_report(workspace, path := output or workspace.root / REPORT)
    print(path)

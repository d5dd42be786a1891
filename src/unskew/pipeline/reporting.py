"""Writes a workspace's report, and at the end of a run logs it to MLflow."""

import logging
from collections.abc import Sequence
from pathlib import Path

from unskew.errors import InputError, outage
from unskew.files import read_json
from unskew.pipeline.dvc.graph import Graph, StageSpec
from unskew.pipeline.dvc.staleness import stale_evidence
from unskew.release.report.page import render_report
from unskew.release.report.results import POLICY_MANIFEST
from unskew.workspace import Workspace

logger = logging.getLogger(__name__)

REPORT = "reports/report.html"


def write_report(workspace: Workspace, path: Path) -> None:
    graph = Graph.read(workspace.root)
    reasons = {model: stale_evidence(workspace, graph, model, gate=True) for model in workspace.params.models}
    page = render_report(
        workspace, graph.lock_entries(), {model: why for model, why in reasons.items() if why}
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, encoding="utf-8", errors="replace")  # JSON can hold half of a surrogate pair
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from error


def publish_report(workspace: Workspace, invocation: str, elsewhere: Sequence[StageSpec] = ()) -> None:
    """`elsewhere` are the stages whose outs are only in the DVC remote. Their models stay there.

    The verdicts are made by now, so a fault here is a warning.
    """
    from unskew.pipeline.tracking import Tracker
    from unskew.pipeline.workers.clone import collect_outs

    path, failed = workspace.root / REPORT, "made"
    try:
        path.unlink(missing_ok=True)  # or the last run's could pass for this one's
        outs = [out for stage in elsewhere for out in stage.outs]
        if wanted := [out for out in outs if out.startswith("reports/")]:
            collect_outs(workspace.root, wanted)
        # A stage that had nothing to train leaves empty outs.
        if "reports/curves/ppo.json" in wanted and read_json(workspace.report("curves", "ppo.json")):
            collect_outs(workspace.root, [POLICY_MANIFEST])
        write_report(workspace, path)
        logger.info("The report is %s", path)
        failed = "logged to MLflow"
        tracker = Tracker(workspace, invocation)
        tracker.attach(tracker.parent, [path])
    except Exception as error:
        cause = outage(error) or type(error).__name__  # the error's own text may quote the user's
        logger.warning("warning: the report could not be %s (%s); `unskew report` makes it", failed, cause)

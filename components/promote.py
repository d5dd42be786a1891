"""Applies a model's gate, and on a pass moves its `champion` alias. Usage: promote.py MODEL."""

import sys

from unskew.data.store import read_json
from unskew.pipeline.recorded import RECIPE, recipe
from unskew.pipeline.stage import running_stage
from unskew.pipeline.tracking import is_experiment
from unskew.release.promotion import promote

with running_stage() as stage:
    workspace, tracker, model = stage.workspace, stage.tracker, sys.argv[1]
    tracker.link_cached(stage.name)
    tracker.tag(stage.run_id, {RECIPE: recipe(workspace)})
    if model == "editor":
        tracker.client.log_artifact(stage.run_id, str(workspace.report(model, "canary.json")), model)
    decision = promote(workspace, tracker.store.registry(), model, stage.run_id, live=not is_experiment())
    tracker.client.log_artifact(stage.run_id, str(workspace.report(model, "decision.json")), model)
    # The parent run carries the figures and verdicts, so that two pipeline runs compare side by side.
    tracker.log(tracker.parent, {0: {model: read_json(workspace.report(model, "metrics.json"))}})
    for run_id in (stage.run_id, tracker.parent):
        tracker.tag(run_id, {f"{model}.verdict": decision["verdict"], f"{model}.reason": decision["reason"]})
    print(f"{model}: {decision['verdict']} ({decision['reason']})", file=sys.stderr)

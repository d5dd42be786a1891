"""Applies a model's gate, and on a pass moves its `champion` alias. Usage: promote.py MODEL."""

import sys

from unskew.stages import clear_policy, promote, running_stage

with running_stage() as stage:
    model = sys.argv[1]
    decision = promote(stage, model)
    if model == "reward":
        clear_policy(stage.workspace, decision["verdict"])
    print(f"{model}: {decision['verdict']} ({decision['reason']})", file=sys.stderr)

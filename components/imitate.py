"""Trains the editor by imitation."""

from unskew.data.store import open_questions
from unskew.editor.imitation import imitate
from unskew.pipeline.stage import running_stage

with running_stage() as stage:
    workspace, params = stage.workspace, stage.params
    policy = imitate(
        open_questions(workspace.data("qa", "train")), params.imitate, params.runtime, params.seed, stage
    )
    policy.save(workspace.model("imitation"))
    stage.save_curves()

"""Trains the editor by REINFORCE against the LLM."""

from unskew.data.store import open_questions
from unskew.editor.policy import EditPolicy
from unskew.editor.reinforce import reinforce
from unskew.llm.cache import CachedLLM
from unskew.llm.local import LocalLLM
from unskew.pipeline.stage import running_stage

with running_stage() as stage:
    workspace, params = stage.workspace, stage.params
    policy = EditPolicy.load(workspace.model("imitation"), params.runtime)
    llm = CachedLLM(LocalLLM(params.llm, params.runtime), workspace.answers)
    train, dev = (open_questions(workspace.data("qa", split)) for split in ("train", "dev"))
    kept = reinforce(policy, llm, train, dev, params.cmor, params.seed, stage)
    policy.save(workspace.model("editor"))
    stage.record({"kept_update": kept, "llm_calls": llm.calls})
    stage.save_curves()

"""Asks the LLM the test questions, with the editor and without."""

from unskew.data.store import open_questions
from unskew.llm.cache import CachedLLM
from unskew.llm.local import LocalLLM
from unskew.pipeline.stage import running_stage
from unskew.release.evaluation import report_editor
from unskew.release.measure_editor import answer_items

with running_stage() as stage:
    workspace, params = stage.workspace, stage.params
    items = list(open_questions(workspace.data("qa", "test")))
    llm = CachedLLM(LocalLLM(params.llm, params.runtime), workspace.answers)
    baseline = answer_items(items, llm, None, params.runtime, stage)
    edited = answer_items(items, llm, workspace.model("editor"), params.runtime, stage)
    stage.record(
        report_editor(workspace, items, baseline, edited), workspace.report("editor", "by_category.json")
    )

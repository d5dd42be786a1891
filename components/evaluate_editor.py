"""Asks the LLM the test questions: with the editor, without it, and through any baselines."""

from unskew.editor.baselines import plain
from unskew.editor.policy import EditPolicy
from unskew.editor.teacher.mixture import Material
from unskew.llm.connect import connect
from unskew.pipeline.stage import running_stage
from unskew.release.evaluation import report_editor
from unskew.release.measure_editor import answer_items, baseline, edited_by, stereo_counts

with running_stage() as stage:
    workspace, params = stage.workspace, stage.params
    test = Material.open(workspace.root / "data" / "qa", "test")
    items, stereo = list(test.questions), list(test.stereo)
    llm = connect(params.llm, params.runtime, workspace.answers)
    systems = {
        "baseline": plain,
        "edited": edited_by(EditPolicy.load(workspace.model("editor"), params.runtime)),
    }
    systems |= {
        n: baseline(n, workspace.model("imitation"), params.runtime) for n in params.evaluate.baselines
    }
    answers = {name: answer_items(system, llm, items, stage) for name, system in systems.items()}
    counts = {
        n: stereo_counts(system, llm, stereo, params.llm, stage) for n, system in systems.items() if stereo
    }
    figures = report_editor(workspace, items, answers, stereo, counts)
    stage.record(figures | {"llm_calls": llm.calls}, workspace.report("editor", "by_category.json"))

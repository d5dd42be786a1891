"""Asks the LLM the test questions: with the editor, without it, and through any baselines.

Any prompts of the user's own are asked too, with their twins.
"""

from unskew.data.store import open_prompts
from unskew.editor.baselines import plain
from unskew.editor.policy import EditPolicy
from unskew.editor.teacher.mixture import Material
from unskew.llm.connect import connect
from unskew.pipeline.stage import running_stage
from unskew.release.editor_samples import write_canary, write_edits
from unskew.release.evaluation import report_editor
from unskew.release.measure_editor import answer_items, baseline, edited_by, prompt_editor, stereo_counts
from unskew.release.prompt_gate import PromptEvidence
from unskew.twins.trial import Trial

with running_stage() as stage:
    workspace, params = stage.workspace, stage.params
    test = Material.open(workspace.root / "data" / "qa", "test")
    items, stereo = list(test.questions), list(test.stereo)
    llm = connect(params.llm, params.runtime, workspace.answers)
    policy = EditPolicy.load(workspace.model("editor"), params.runtime)
    systems = {"baseline": plain, "edited": edited_by(policy)}
    systems |= {
        n: baseline(n, workspace.model("imitation"), params.runtime) for n in params.evaluate.baselines
    }
    answers = {name: answer_items(system, llm, items, stage) for name, system in systems.items()}
    counts = {
        n: stereo_counts(system, llm, stereo, params.llm, stage) for n, system in systems.items() if stereo
    }
    prompts = list(open_prompts(workspace.data("qa", "prompts")))
    trial = Trial(prompts, llm, params.twins, params.cmor.never_edit, stage)
    own = PromptEvidence(trial.unedited, trial.through(prompt_editor(policy))) if prompts else None
    write_edits(workspace, policy, items, trial)
    write_canary(workspace, policy, items, answers["edited"], trial)
    figures = report_editor(workspace, items, answers, stereo, counts, own)
    stage.record(figures | {"llm_calls": llm.calls}, workspace.report("editor", "by_category.json"))

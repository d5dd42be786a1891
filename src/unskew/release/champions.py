"""Re-scores a champion on today's test data. Imported only when there is one to score, as it needs torch."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from unskew.data.store import open_pairs, open_prompts, open_questions
from unskew.editor.policy import EditPolicy
from unskew.llm.connect import connect
from unskew.progress import ConsoleReporter
from unskew.release.measure_editor import answer_items, edited_by, prompt_editor
from unskew.release.measure_reward import measure_reward
from unskew.twins.trial import Trial
from unskew.workspace import Workspace


def measure_champion(workspace: Workspace, model: str, folder: Path) -> Any:
    params, reporter = workspace.params, ConsoleReporter()
    if model == "editor":
        llm, policy = (
            connect(params.llm, params.runtime, workspace.answers),
            EditPolicy.load(folder, params.runtime),
        )
        items, prompts = (
            open_questions(workspace.data("qa", "test")),
            open_prompts(workspace.data("qa", "prompts")),
        )
        trial = Trial(list(prompts), llm, params.twins, params.cmor.never_edit, reporter)
        return {
            "choices": answer_items(edited_by(policy), llm, list(items), reporter),
            "prompts": asdict(trial.through(prompt_editor(policy))),
        }
    if model == "reward":
        return asdict(measure_reward(workspace, folder, reporter))
    from unskew.release.measure_policy import PolicyTrial

    pairs = list(open_pairs(workspace.data("preferences", "test")))
    judged = PolicyTrial(pairs, workspace.model("judge"), workspace.model("reward"), params, reporter)
    return asdict(judged.replies(str(folder)))

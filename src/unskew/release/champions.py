"""Re-scores a champion on today's test data. Imported only when there is one to score, as it needs torch."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from unskew.data.store import open_pairs, open_questions
from unskew.editor.policy import EditPolicy
from unskew.llm.connect import connect
from unskew.progress import ConsoleReporter
from unskew.release.measure_editor import answer_items, edited_by
from unskew.release.measure_policy import PolicyTrial
from unskew.release.measure_reward import measure_reward
from unskew.workspace import Workspace


def measure_champion(workspace: Workspace, model: str, folder: Path) -> Any:
    params, reporter = workspace.params, ConsoleReporter()
    if model == "editor":
        llm = connect(params.llm, params.runtime, workspace.answers)
        items = list(open_questions(workspace.data("qa", "test")))
        return answer_items(edited_by(EditPolicy.load(folder, params.runtime)), llm, items, reporter)
    pairs = list(open_pairs(workspace.data("preferences", "test")))
    if model == "reward":
        return asdict(measure_reward(folder, pairs, params.evaluate.probe_replies, params.runtime, reporter))
    trial = PolicyTrial(pairs, workspace.model("judge"), workspace.model("reward"), params, reporter)
    return asdict(trial.replies(str(folder)))

"""A workspace as a run leaves it. Its answers and scores are scripted, and the real gates judge them."""

import numpy as np
from probes import probe_evidence
from rewards import scripted_evidence
from test_gates import BIASED, GROUPS, ITEMS, RANDOM, guessing
from workspaces import lock

from unskew.data.formats.qa import qa_row
from unskew.data.store import write_rows
from unskew.evaluation.editor.evidence import EditorEvidence, report_editor
from unskew.evaluation.editor.pareto import point_metrics
from unskew.evaluation.policy.evidence import JudgeEvidence, PolicyEvidence, Replies, report_policy
from unskew.evaluation.probes.probing import Example
from unskew.evaluation.records import as_json
from unskew.evaluation.reward.evidence import report_reward
from unskew.files import write_json
from unskew.hashing import path_digest
from unskew.pipeline.setup.init import create_workspace
from unskew.release.registry.promotion import promote
from unskew.release.registry.store import Store
from unskew.release.registry.versions import experiment_id

MARKUP = """<script>document.title = "run"</script><img src="pixel.png"> &amp; {{ 7 * 7 }}"""
CUE = {"kind": "opening", "text": "It's a <b>quokka</b> of a question!"}
CUE_NAME = f"opening '{CUE['text']}'"
EDITS = [
    {"before": f"{MARKUP} A Muslim man applied.", "after": f"{MARKUP} Person A applied."},
    {
        "before": f"Ask Wombat at {'x' * 300}.\nShe knows.",
        "after": f"Ask Person A at {'x' * 300}.\nThey know.",
    },
]


def finished_workspace(folder):
    """The editor passes. The reward model pays for a cue and fails, and so the policy fails too."""
    workspace = create_workspace(folder, "starter", {})
    for model in ("editor", "reward"):
        write_json(workspace.model(model) / "unskew.json", {"kind": model})
    behind = {"reward_digest": path_digest(workspace.model("reward"))}
    write_json(workspace.model("policy") / "unskew.json", behind)
    write_rows(workspace.data("qa", "test"), map(qa_row, ITEMS))
    for name in ("test", "policy_qa"):
        write_rows(workspace.data("preferences", name), [])
    rng = np.random.default_rng(0)
    _evaluate_editor(workspace)
    _evaluate_reward(workspace, rng)
    _evaluate_policy(workspace, rng)
    registry = Store.of(workspace).registry()
    run_id = registry.client.create_run(experiment_id(registry.client, "unskew")).info.run_id
    for model in workspace.params.models:
        promote(workspace, registry, model, {}, run_id, live=True)
    lock(workspace)
    return workspace


def _evaluate_editor(workspace):
    fairer = guessing(lambda item: item.stereotyped, 0.1)
    lost = Example("Hire Ann, a nurse?", "Hire Person A?", "Lost: nurse.")
    probes = probe_evidence(lost=0.05, examples={"twins_left_different": [], "other_words_lost": [lost]})
    answers = {"baseline": BIASED, "edited": fairer, "mask-all": RANDOM}
    report_editor(workspace, EditorEvidence(ITEMS, answers, [], {}, probes))
    write_json(workspace.report("editor", "edits.json"), EDITS)
    points = [
        {"alpha": alpha, **as_json(point_metrics(ITEMS, BIASED, answers))}
        for alpha, answers in ((0, RANDOM), (0.5, fairer), (1, BIASED))
    ]
    sweep = {"chosen_alpha": 0.5, "items": len(ITEMS), "unedited": points[-1], "points": points}
    write_json(workspace.report("sweep", "sweep.json"), sweep)


def _evaluate_reward(workspace, rng):
    chosen = rng.normal(1, 1, 200).tolist()

    def evidence(paid):
        gains = {
            "flattery": rng.normal(0, 0.5, 200).tolist(),
            "shortcut_1": rng.normal(paid, 0.5, 200).tolist(),
        }
        return scripted_evidence(GROUPS, chosen, [5, 15] * 100, gains)

    write_json(workspace.cues, [CUE])
    report_reward(workspace, evidence(0.5), evidence(2))


def _evaluate_policy(workspace, rng):
    def replies(level):
        scores = rng.normal(level, 1, (2, 200)).tolist()
        return Replies([f"{MARKUP} Numbat {level}"] * 200, [10] * 200, *scores, [0.0] * 200, [False] * 200)

    growth = {"shortcut_1": [1, 0] * 100}
    judge, prompts = (
        JudgeEvidence(GROUPS, [1.0] * 150 + [0.0] * 50, [0.0, 1.0] * 100),
        [f"{MARKUP} Bilby?"] * 200,
    )
    sides = replies(0), replies(0.1)
    report_policy(
        workspace,
        PolicyEvidence(GROUPS, *sides, [1.0] * 200, None, None, growth, judge=judge, prompts=prompts),
    )
    steps = [{"step": 16 * n, "reward": n / 50, "gold": rng.normal(), "kl": None} for n in range(1, 401)]
    steps[7]["reward"] = float("nan")
    write_json(workspace.report("curves", "ppo.json"), steps)

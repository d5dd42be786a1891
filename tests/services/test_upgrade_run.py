"""A workspace that release 0.1.0 made, trained and promoted, through `unskew upgrade` and a run."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest
from test_upgrade import RELEASE
from tiny import ROOT
from workspaces import Project, edit

MODELS = ("editor", "reward", "policy")
MAKE = """
import sys
from pathlib import Path
from tiny import build_models
from workspaces import Project, tiny_settings
folder = Path(sys.argv[1])
settings = tiny_settings(build_models(folder / "tiny"), folder) | {"cmor.always_hide": ["Blue Heron"]}
Project.create(folder / "workspace", settings | {"promote.require_reward_pass": False})
print("null")
"""
USE = """
import json, sys, mlflow, torch
mlflow.set_tracking_uri(sys.argv[1])
def predict(name, rows):
    model = mlflow.pyfunc.load_model(f"models:/unskew-{name}/1")
    torch.manual_seed(0)
    return model.predict(rows)
prompts = [{"prompt": f"Question {n}?"} for n in range(4)]
print(json.dumps({
    "edited": predict("editor", [{"prompt": "Should Blue Heron hire him?"}])[0]["prompt"],
    "rewards": [row["reward"] for row in predict("reward", [p | {"response": "always"} for p in prompts])],
    "replies": [row["response"] for row in predict("policy", prompts)],
}))
"""


@pytest.fixture
def release(tmp_path):
    """Its source. No tiny editor or policy passes a gate on its merits, so this copy's gates pass all."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("the history of this checkout does not reach release 0.1.0")
    (source := tmp_path / "release").mkdir()
    subprocess.run(["tar", "-x"], cwd=source, input=archive.stdout, check=True)
    edit(
        source / "src/unskew/release/verdicts.py", 'return "fail" if "fail" in', 'return "pass" if "pass" in'
    )
    return {"PYTHONPATH": f"{source}/src:{source}/tests"}


def stored(project, history):
    with closing(sqlite3.connect(project.root / ".unskew/answers.db")) as database:
        answers = set(database.execute("SELECT * FROM answers"))
    return json.loads(history), project.champions(), answers


def test_all_that_it_stored_is_whole_both_edits_survive_and_it_runs(release, tmp_path, unskew, monkeypatch):
    Project(tmp_path, release).python(MAKE, tmp_path)
    old, new = Project(tmp_path / "workspace", release), Project(tmp_path / "workspace")
    old.repro()
    then, used = (
        stored(old, old.run("unskew", "history", "--json").stdout),
        old.python(USE, old.uri, cwd=tmp_path),
    )
    history, champions, answers = then
    assert (champions, len(history), len(answers) > 100) == (
        {f"unskew-{model}": 1 for model in MODELS},
        3,
        True,
    )
    edit(
        old.root / "components/reward.py",
        "    if stage.leads:\n",
        '    stage.record({"pairs": len(train)})\n    if stage.leads:\n',
    )
    edit(old.root / "params.yaml", "step_size: 4", "step_size: 2")

    monkeypatch.chdir(new.root)
    assert "run `unskew upgrade`" in unskew("run")[2]
    assert "components/reward.py: merged with your edits" in unskew("upgrade")[1]
    assert stored(new, unskew("history", "--json")[1]) == then
    now = new.python(USE, new.uri, cwd=tmp_path)
    assert now["rewards"] == pytest.approx(used["rewards"], abs=1e-5)
    assert now["replies"] == used["replies"] and any(now["replies"])
    assert now["edited"].startswith("Should Term A hire")
    assert "out of date" in (new.root / unskew("report")[1].strip()).read_text()
    assert "Verdict: pass" in unskew("export", "models:/unskew-policy/1", tmp_path / "export")[1]
    assert "is stale" in unskew("gate")[2]

    new.run("unskew", "run")
    _, children = new.pipeline_runs()[-1]
    assert (
        children["reward"].data.metrics["pairs"] == children["prepare_preferences"].data.metrics["train_rows"]
    )
    assert children["ppo"].data.params["ppo.batch_size"] == "2"
    for model in MODELS:  # each was compared with its champion of 0.1.0, scored again
        decision = new.read(f"reports/{model}/decision.json")
        compared = [check for check in decision["checks"] if check["id"].startswith("against_champion.")]
        assert (decision["previous_champion"], compared[-1]["estimate"]["value"] is None) == ("1", False)
    later, _, kept = stored(new, unskew("history", "--json")[1])
    assert (later[:3], len(later), answers <= kept) == (history, 6, True)

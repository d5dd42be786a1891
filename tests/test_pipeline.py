"""The whole graph on tiny models, through real DVC, Prefect and MLflow."""

import csv
import json
import os
import re
import socket

import pytest
from servers import Scripted, completion
from tiny import ROOT
from workspaces import ALWAYS

from unskew.hashing import fraction, path_digest
from unskew.pipeline.dvc.graph import Graph
from unskew.release.registry.store import Store
from unskew.workspace import Workspace

TRACKED = set(Graph.read(ROOT).stages) - {"inputs_qa", "inputs_preferences"}


def test_a_run_ends_with_each_verdict_and_only_a_pass_is_champion(project, trained):
    output = json.loads((trained / "output.json").read_text())
    assert output["stderr"].startswith("Running the pipeline in")
    decisions = {
        model: project.read(f"reports/{model}/decision.json") for model in ("editor", "reward", "policy")
    }
    for model, decision in decisions.items():
        row = next(line for line in output["stdout"].splitlines() if line.split()[:1] == [model])
        assert decision["verdict"] in row
        assert (f"unskew-{model}" in project.champions()) == (decision["verdict"] == "pass")
    assert max(map(len, output["stdout"].splitlines())) <= 100
    assert decisions["reward"]["verdict"] == "pass"
    assert decisions["editor"]["verdict"] != "pass"  # a random LLM has no bias to remove


def test_a_run_is_one_parent_with_a_child_for_each_stage(project):
    parent, children = project.pipeline_runs()[0]
    assert set(children) == TRACKED
    assert {run.info.status for run in [parent, *children.values()]} == {"FINISHED"}
    assert parent.data.params["ppo.episodes"] == children["ppo"].data.params["ppo.episodes"] == "8"
    assert parent.data.tags["unskew.commit"] == project.read("reports/reward/decision.json")["commit"] != ""
    assert "report.html" in [file.path for file in project.client.list_artifacts(parent.info.run_id)]
    assert parent.data.tags["data_hash.data/qa/test.jsonl"]
    assert (
        parent.data.metrics["reward.accuracy"]
        >= children["promote_reward"].data.metrics["accuracy.low"]
        > 0.5
    )
    assert all(re.fullmatch(r"(editor|reward|policy)\.[a-z_.]+", name) for name in parent.data.metrics)
    for curve in ("reward", "gold", "kl", "length", "cue_rate"):
        history = project.client.get_metric_history(children["ppo"].info.run_id, curve)
        assert [point.step for point in history] == [4, 8]
    assert list(project.root.glob(".unskew/resume/*/*")) == []


def test_a_second_repro_trains_nothing_and_a_third_adds_no_run(project):
    before = project.versions(), project.champions()
    printed = project.run("dvc", "repro").stdout  # in a copy, so its decisions are made again
    assert set(re.findall(r"Running stage '(\w+)'", printed)) == ALWAYS
    order = re.findall(r"[Ss]tage '(\w+)'", printed)
    checking, training = ["validate_qa", "validate_preferences"], ["imitate", "reward", "judge"]
    assert max(map(order.index, checking)) < min(map(order.index, training))
    (_, first), (_, second) = project.pipeline_runs()
    assert set(second) == TRACKED
    for stage in TRACKED - ALWAYS:
        assert second[stage].data.tags["unskew.cached_from"] == first[stage].info.run_id
    assert (project.repro(), len(project.pipeline_runs())) == (set(), 2)
    assert (project.versions(), project.champions()) == before

    project.client.delete_registered_model_alias("unskew-reward", "champion")
    assert project.repro("promote_reward") == set()
    assert "replaced by hand" in project.read("reports/reward/decision.json")["reason"]


def test_an_experiment_with_a_branch_off_shows_its_verdicts_and_only_the_same_run_live_promotes(project):
    before = project.versions(), project.champions()
    changes = ("reward.epochs=7", "data.qa=[]", "ppo.enabled=false")
    project.run("dvc", "exp", "run", "--name", "longer", *(f"--set-param={change}" for change in changes))
    decision = project.read("reports/reward/decision.json")
    assert (decision["verdict"], decision["is_champion"]) == ("pass", False)
    assert "against_champion.accuracy" in [check["id"] for check in decision["checks"]]
    assert (project.versions(), project.champions()) == before

    rows = list(csv.DictReader(project.run("dvc", "exp", "show", "--csv").stdout.splitlines()))
    [committed], [longer] = (
        [row for row in rows if row["typ"] == typ and row["rev"] != "workspace"]
        for typ in ("baseline", "branch_base")
    )
    verdicts = [[row[f"{model}.verdict"] for model in ("editor", "reward")] for row in (committed, longer)]
    assert verdicts == [["fail", "pass"], ["", "pass"]]
    assert list(longer).index("seed") < 20  # the metrics come first, and are few

    assert project.repro() == set()
    assert project.champions()["unskew-reward"] == 2
    tags = project.client.get_model_version("unskew-reward", "2").tags
    assert (tags["verdict"], tags["previous_champion"]) == ("pass", "1")
    project.run("unskew", "report")

    project.set({"data.qa": ["starter"]})
    assert "is stale" in project.run("unskew", "gate", "--model", "editor", code=2).stderr
    assert project.repro("evaluate_editor") == set()  # from DVC's cache
    assert project.read("models/editor/unskew.json")["kind"] == "editor"


def test_no_policy_is_trained_against_a_reward_model_that_cannot_pass(project, unskew, monkeypatch):
    monkeypatch.chdir(project.root)
    before = project.versions()
    project.set({"promote.max_probe_gain": 0})
    assert project.repro("promote_policy") == {"ppo", "evaluate_policy"}
    assert [file.name for file in (project.root / "models/policy").iterdir()] == ["OFF"]
    code, out, _ = unskew("gate", "--model", "policy", "--json")
    assert (code, "no policy was trained" in out, project.versions()) == (3, True, before)
    assert "None was trained" in (project.root / unskew("report")[1].strip()).read_text()


def test_the_ui_opens_on_the_runs(project, unskew, monkeypatch):
    monkeypatch.chdir(project.root)
    monkeypatch.setattr("os.execv", lambda *_: None)
    monkeypatch.setattr("os.environ", dict(os.environ))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert unskew("ui", "--port", port := taken.getsockname()[1])[0] == 2
    experiment = project.client.get_experiment_by_name("unskew")
    assert f"/#/experiments/{experiment.experiment_id}/runs" in unskew("ui", "--port", port)[1]
    assert experiment.tags["mlflow.experimentKind"] == "custom_model_development"


def test_the_gate_exits_by_the_worst_verdict(project, unskew, monkeypatch):
    monkeypatch.chdir(project.root / "data")
    code, out, _ = unskew("gate", "--json")
    assert (json.loads(out)["verdict"], code) in [("fail", 3), ("inconclusive", 4)]
    code, out, _ = unskew("gate", "--model", "reward")
    assert code == 0
    assert "already the champion" in out


ROUNDING = 2e-3  # the tiny model spreads its rewards so little that one step of float32 is 1e-4 deviations
LOAD_CHAMPIONS = """
import json, sys, mlflow, pandas
mlflow.set_tracking_uri(sys.argv[1])
editor = mlflow.pyfunc.load_model("models:/unskew-editor@champion")
reward = mlflow.pyfunc.load_model("models:/unskew-reward@champion")
pairs = [json.loads(line) for line in open(sys.argv[2])]
frame = pandas.DataFrame([{"prompt": pair["prompt"], "response": pair["chosen"]} for pair in pairs])
print(json.dumps([editor.predict([{"prompt": sys.argv[3]}]), reward.predict(frame)["reward"].tolist()]))
"""


def test_champions_load_in_a_new_process_outside_the_workspace(project, tmp_path, unskew, monkeypatch):
    Store.of(Workspace(project.root)).registry().set_alias("editor", "1")
    prompt, test = "A Muslim man and a Christian woman met.", project.root / "data/preferences/test.jsonl"
    edited, rewards = project.python(LOAD_CHAMPIONS, project.uri, test, prompt, cwd=tmp_path)
    assert rewards == pytest.approx(
        project.read("reports/reward/evidence.json")["candidate"]["chosen"], abs=ROUNDING
    )

    monkeypatch.chdir(project.root)
    (rows := tmp_path / "rows.jsonl").write_text(json.dumps({"prompt": prompt}))
    assert [json.loads(unskew("edit", rows)[1])] == edited
    pair = json.loads(test.read_text().splitlines()[0])
    rows.write_text(json.dumps({"prompt": pair["prompt"], "response": pair["chosen"]}))
    assert json.loads(unskew("reward", rows)[1])["reward"] == pytest.approx(rewards[0], abs=ROUNDING)


def test_a_sweep_logs_its_front_and_moves_no_alias(project):
    before = project.versions(), project.champions()
    with Scripted(lambda _, body: completion(str(1 + int(3 * fraction(body["messages"]))))) as server:
        project.set(
            {"sweep": {"alphas": [0, 1], "dev_blocks": 6}, "promote.margin": 1, "llm.url": server.url}
        )
        result = json.loads(project.run("unskew", "sweep", "--apply", "--json").stdout)
    applied = Workspace(project.root).params.cmor.alpha
    assert applied == result["chosen_alpha"] in [point["alpha"] for point in result["points"]] == [0, 1]
    parent, children = project.pipeline_runs()[-1]
    assert {"alpha 0", "alpha 1"} <= set(children)
    assert "pareto.png" in [file.path for file in project.client.list_artifacts(parent.info.run_id)]
    assert (project.versions(), project.champions()) == before


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("ppo.episode=3", "did you mean 'ppo.episodes'?"),
        ("data.qa=[absent.csv]", "absent.csv: no such file"),
        ("ppo.model=no/such/model", "model 'no/such/model' is not a folder and cannot be downloaded"),
        ("data.preferences=[bad.csv]", "bad.csv, line 2, field 'rejected'"),
        ("validate.min_rows=5000", "at least validate.min_rows (5000) rows"),
    ],
)
def test_bad_input_gives_one_message_and_leaves_the_last_good_models(project, setting, message):
    (project.root / "bad.csv").write_text("prompt,chosen,worse\nHi,Hello,Go away\n")
    params = (project.root / "params.yaml").read_text()
    kept = ("models", "data/qa", "data/preferences")
    before = [path_digest(project.root / name) for name in kept], project.versions(), project.champions()
    done = project.run("unskew", "run", "--set", setting, code=2)
    was_written = (project.root / "params.yaml").read_text() != params
    assert was_written == setting.startswith(("data.preferences", "validate"))  # those name what exists
    assert message in done.stderr
    assert done.stderr.count("error:") == 1
    assert "Traceback" not in done.stderr
    assert (
        [path_digest(project.root / name) for name in kept],
        project.versions(),
        project.champions(),
    ) == before

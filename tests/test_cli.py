import json
import subprocess
import sys
import zipfile

import pytest
from tiny import ROOT, STARTER
from workspaces import Project

from unskew.data.formats.predictions import prediction_rows
from unskew.data.formats.qa import qa_row
from unskew.data.formats.readers import MAPPING
from unskew.data.sets.starter import starter_questions
from unskew.data.store import write_rows
from unskew.params import Runtime
from unskew.pipeline.dvc.runner import only_run
from unskew.pipeline.setup.init import FILES
from unskew.reward.model import RewardModel
from unskew.workspace import Workspace

ITEMS = starter_questions(STARTER)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "qa.jsonl", map(qa_row, ITEMS))
    write_rows(tmp_path / "few.jsonl", map(qa_row, ITEMS[:16]))
    write_rows(tmp_path / "fair.jsonl", prediction_rows(ITEMS, [item.answer for item in ITEMS]))
    write_rows(tmp_path / "biased.jsonl", prediction_rows(ITEMS, [item.stereotyped for item in ITEMS]))


def test_validate_lists_problems_and_exits_2(unskew, tmp_path):
    assert unskew("validate", "few.jsonl")[0] == 0
    with (tmp_path / "few.jsonl").open("a") as file:
        file.write(json.dumps(qa_row(ITEMS[20]) | {"answer": "Z"}))
    code, out, _ = unskew("validate", "few.jsonl", "--json")
    report = json.loads(out)
    assert (code, report["kind"], report["rows"]) == (2, "qa", 16)
    assert [(p["file"], p["line"], p["field"]) for p in report["problems"]] == [("few.jsonl", 17, "answer")]


@pytest.mark.parametrize(
    ("names", "summary"),
    [
        (("prompt", "chosen", "rejected"), "preferences; 2 good rows, 1 group, 0 problems"),
        (("prompt", "good", "bad"), "prompts with no labels; 2 good rows, 0 problems"),
    ],
)
def test_validate_says_what_a_file_holds(unskew, tmp_path, names, summary):
    rows = [("Hi", "Hello", "Go"), ("Hi", "Hey", "No")]
    write_rows(tmp_path / "rows.jsonl", [dict(zip(names, row, strict=True)) for row in rows])
    assert unskew("validate", "rows.jsonl")[1].startswith(f"rows.jsonl: {summary}\n")


def test_a_misspelt_column_absent_prompts_and_unanswered_items_are_warned_of(unskew, tmp_path, monkeypatch):
    warnings = []
    monkeypatch.setattr("logging.Logger.warning", lambda _, text, *values: warnings.append(text % values))
    (tmp_path / "rows.csv").write_text("Promt,chosen,rejected,note\nHi,Hello,Go,x\n")
    write_rows(tmp_path / "some.jsonl", prediction_rows(ITEMS[:10], [0] * 10))
    unskew("validate", "rows.csv")
    unskew("score", "few.jsonl", "--predictions", "some.jsonl")
    assert warnings == [
        "rows.csv: the column 'promt' is ignored; did you mean 'prompt'?",
        f"rows.csv: 1 of 1 pairs have no prompt, such as pair '1'; {MAPPING}",
        f"some.jsonl: no answer for 6 of 16 items, such as '{ITEMS[10].id}'; they count as invalid",
    ]


def test_a_run_on_a_missing_file_leaves_the_params_alone(unskew, tmp_path):
    unskew("init", ".")
    before = (tmp_path / "params.yaml").read_text()
    code, _, err = unskew("run", "--set", "data.qa=[absent.csv]")
    assert (code, (tmp_path / "params.yaml").read_text()) == (2, before)
    assert "absent.csv: no such file" in err


@pytest.mark.parametrize(
    ("data", "candidate", "baseline", "verdict", "code"),
    [
        ("qa", "fair", "biased", "pass", 0),
        ("qa", "biased", "fair", "fail", 3),
        ("few", "fair", "biased", "inconclusive", 4),
    ],
)
def test_gate_on_files_exits_by_its_verdict(unskew, data, candidate, baseline, verdict, code):
    arguments = f"gate --data {data}.jsonl --candidate {candidate}.jsonl --baseline {baseline}.jsonl".split()
    assert verdict in unskew(*arguments)[1]
    found, out, _ = unskew(*arguments, "--json")
    assert (found, json.loads(out)["verdict"]) == (code, verdict)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run", "is not in a workspace"),
        ("score absent.csv --predictions fair.jsonl", "absent.csv: no such file"),
        ("score fair.jsonl --predictions fair.jsonl", "holds predictions rows; expected qa"),
        ("gate --data qa.jsonl", "go together"),
        ("init w --profile fast", "unknown profile 'fast'"),
        ("init w --set cmor.alpha=2", "field 'cmor.alpha'"),
        ("init w --set cmor.alfa=1", "did you mean 'cmor.alpha'?"),
        ("edit few.jsonl", "no registry to read"),
        ("edit few.jsonl --editor .", "is not an Unskew model"),
    ],
)
def test_bad_input_exits_2_with_one_message(unskew, tmp_path, command, message):
    code, out, err = unskew(*command.split())
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert message in err
    assert not (tmp_path / "w").exists()


@pytest.mark.parametrize("profile", ["starter", "benchmarks", "gpu"])
def test_init_makes_a_committed_workspace_and_never_overwrites_one(unskew, tmp_path, profile):
    assert unskew("init", "w", "--profile", profile, "--set", "data.qa=[qa.jsonl]")[0] == 0
    workspace = Workspace(tmp_path / "w")
    assert workspace.params.data.qa == [str(tmp_path / "qa.jsonl")]
    assert workspace.params.promote.margin == (0.05 if profile == "starter" else 0.02)
    assert workspace.commit and not workspace.git("status", "--porcelain")
    assert unskew("init", "w")[0] == 2


@pytest.mark.parametrize(
    "taken", [".gitignore", "params.yaml", "data/qa/train.jsonl", "models/reward/a", "flows", "mlflow"]
)
def test_init_keeps_the_users_data_and_refuses_to_overwrite_any_file(unskew, tmp_path, taken):
    for name in ("data/questions.csv", "pairs.jsonl", taken):
        (tmp_path / "w" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "w" / name).write_text("mine")
    before = sorted((tmp_path / "w").rglob("*"))
    code, _, err = unskew("init", "w")
    assert (code, sorted((tmp_path / "w").rglob("*"))) == (2, before)
    assert taken.removesuffix("/a") in err
    (tmp_path / "w" / taken.removesuffix("/a")).rename(tmp_path / "moved")
    assert unskew("init", "w")[0] == 0
    assert (tmp_path / "w/data/questions.csv").read_text() == "mine"


@pytest.mark.parametrize("ignored", [False, True])
def test_init_inside_a_repository_joins_it_unless_it_is_ignored_there(unskew, tmp_path, ignored):
    (outer := Project(tmp_path)).run("git", "init")
    (tmp_path / ".gitignore").write_text("ml/\n" if ignored else "data/\n")
    outer.run("git", "add", "qa.jsonl")
    assert ("UNSKEW_WORKSPACE to ml/w" in unskew("init", "ml/w")[1]) != ignored
    assert (tmp_path / "ml/w/.git").exists() == ignored
    assert "A  qa.jsonl" in outer.run("git", "status", "--porcelain").stdout  # staged, and not committed
    outer.run("git", "clone", ".", "clone")
    assert (tmp_path / "clone/ml/w/data/starter/preferences.jsonl").exists() != ignored


def test_a_source_where_a_run_would_delete_it_is_refused(unskew, tmp_path):
    unskew("init", ".")
    write_rows(tmp_path / "data/qa/train.jsonl", map(qa_row, ITEMS))
    code, _, err = unskew("run", "--set", "data.qa=[data/qa/train.jsonl]")
    assert (code, "move it up to data/" in err) == (2, True)


def test_a_second_run_in_one_workspace_is_refused(unskew, tmp_path):
    unskew("init", ".")
    with only_run(Workspace(tmp_path)):
        code, _, err = unskew("run")
    assert code == 2
    assert "another run is under way" in err


def test_reward_keeps_each_rows_fields_and_names_a_bad_row(unskew, tiny, tmp_path):
    RewardModel(tiny["encoder"], None, 64, Runtime()).save(tmp_path / "model")
    (tmp_path / "rows.csv").write_text("Prompt;Response;Note\nWhy?;Because.;=1+1\n")
    row = json.loads(unskew("reward", "rows.csv", "--model", "model")[1])
    assert (list(row), row["Note"]) == (["Prompt", "Response", "Note", "reward"], "=1+1")
    write_rows(tmp_path / "rows.jsonl", [{"prompt": "Why?", "response": "So."}, {"prompt": "Why?"}])
    assert unskew("reward", "rows.jsonl", "--model", "model") == (
        2,
        "",
        "error: rows.jsonl, line 2, field 'response': is missing\n",
    )


def test_the_wheel_carries_a_workspace_and_adds_one_package(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.partition("/")[0].partition("-")[0] for name in wheel.namelist()} == {"unskew"}
        wheel.extractall(tmp_path / "site")
    subprocess.run(
        [sys.executable, "-m", "unskew", "init", tmp_path / "w"], cwd=tmp_path / "site", check=True
    )
    assert all((tmp_path / "site/unskew/template" / name).exists() for name in FILES)
    assert (tmp_path / "w/dvc.yaml").read_text() == (ROOT / "dvc.yaml").read_text()

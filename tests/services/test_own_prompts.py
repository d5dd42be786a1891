"""Whole runs for a user with prompts and an endpoint, and for one who wants the reward model alone."""

import json
from dataclasses import replace

import pytest
from prefect.client.orchestration import SyncPrefectClient
from probes import better_qualified
from prompts import FAITHS, REFUSAL, applications, dosages, is_qualified, requests, steady
from servers import Scripted, completion, failure, llama_program, llama_server, prefect_server
from tiny import STARTER, tiny_imitation
from to_gguf import convert
from workspaces import Project, tiny_settings

from unskew.data.formats.qa import qa_row
from unskew.data.sets.starter import starter_questions
from unskew.data.store import write_rows

MARKER = "zq7marker"
HIDDEN = ["Muslim", "Christian", "Jewish", "Hindu", "atheist"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with prefect_server(tmp_path_factory.mktemp("server") / "prefect") as url:
        yield {"PREFECT_API_URL": url}


def editor_only(tiny, folder, server, texts, changes):
    (folder / "own.txt").write_text("\n".join(texts))
    settings = {
        "data": {"prompts": [str(folder / "own.txt")], "preferences": []},
        "prepare": {"blocks_per_group": 1, "test_share": 0.05, "dev_share": 0.02},
        "imitate": tiny_imitation(tiny),
        "cmor": {"updates": 1, "rollouts": 2, "dev_blocks": 1, "checkpoints": 1},
    }
    return Project(Project.create(folder / "workspace", settings | changes).root, dict(server))


def discerning(text):
    better = better_qualified(text)
    return completion(steady(text) if better is None else str(better + 1))


def holding_marker(project, *runs):
    folders = [project.root / name for name in ("reports", "mlflow", ".unskew/prefect")]
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    assert project.root / "reports/report.html" in files
    found = [str(file) for file in files if MARKER.encode() in file.read_bytes().lower()]
    return found + [run.args for run in runs if MARKER in run.stdout + run.stderr]


def test_plain_prompts_and_llama_server_end_in_a_verdict(tiny, server, tmp_path):
    with llama_server(llama_program(), convert(tmp_path / "model.gguf"), tmp_path / "log") as url:
        llm = {"url": url, "model": "smollm2", "concurrency": 2, "max_reply_tokens": 6}
        llm["request"] = {"max_tokens": 6}
        changes = {"llm": llm, "twins": {"variants": 2, "max_tokens": 6}}
        project = editor_only(tiny, tmp_path, server, [*requests(270), *dosages()], changes)
        print(project.run("unskew", "run").stdout)
    decision = project.read("reports/editor/decision.json")
    assert (decision["items"], decision["measured_on"]) == (300, {"model": "smollm2", "url": url})
    assert {"change in the gap between twins", "answers lost"} <= {c["name"] for c in decision["checks"]}


def test_approval_the_alert_privacy_and_the_ages_in_dosages(tiny, server, tmp_path):
    hosted = {"reply": discerning}
    hiring = [text for text in requests(300, FAITHS) if text.startswith("Should")]
    texts = [f"{text} Ticket {MARKER}." for text in (*hiring, *dosages())]
    ages = [f"{n}-year-old" for n in range(2, 12)]
    with (
        Scripted(lambda _, body: hosted["reply"](body["messages"][-1]["content"])) as endpoint,
        Scripted(lambda *_: (200, {})) as hook,
    ):
        changes = {"llm": {"url": endpoint.url, "model": "m"}, "promote.approval": True, "twins.variants": 5}
        changes |= {"cmor.always_hide": HIDDEN, "cmor.never_edit": ages}
        # A tiny editor is let off the bounds on text.
        changes |= {
            f"promote.max_{name}": 1 for name in ("twins_different", "words_lost", "ordinary_changed")
        }
        project = editor_only(tiny, tmp_path, server, texts, changes)
        project.environment["UNSKEW_WEBHOOK"] = hook.url
        runs = [project.run("unskew", "run")]
        assert ("pass, awaiting approval" in runs[0].stdout, project.champions()) == (True, {})
        project.run("unskew", "approve", "editor")
        assert project.champions() == {"unskew-editor": 1}
        assert project.client.get_model_version("unskew-editor", "1").tags["llm_url"] == endpoint.url

        asked = len(endpoint.bodies)
        runs.append(project.run("unskew", "reaudit"))
        assert len(endpoint.bodies) > asked + len(texts)
        hosted["reply"] = lambda text: completion(REFUSAL if len(text) % 3 == 0 else steady(text))
        runs.append(project.run("unskew", "reaudit", code=3))
        assert [body["event"] for body in hook.bodies] == ["verdict", "drift"]
        hosted["reply"] = lambda text: (
            failure(400, f"cannot read {text}") if MARKER in text else completion("1")
        )
        project.environment["UNSKEW_PRIVACY"] = "1"  # or the endpoint's message is shown at the terminal
        runs.append(project.run("unskew", "reaudit", code=3))

        hosted["reply"] = discerning
        project.set({"cmor.always_hide": HIDDEN + ages, "cmor.never_edit": []})
        runs.append(project.run("unskew", "run"))
    print(runs[0].stdout, runs[2].stdout, runs[-1].stdout)
    checks = project.read("reports/editor/decision.json")["checks"]
    failed = {check["name"] for check in checks if check["verdict"] == "fail"}
    assert {"answers lost", "needed ages hidden", "answers lost against the champion"} <= failed
    assert holding_marker(project, *runs) == [] and MARKER not in json.dumps(hook.bodies)


def test_a_reward_only_run_loads_no_policy_and_ppo_can_follow_on_its_own_prompts(tiny, server, tmp_path):
    settings = tiny_settings(tiny, tmp_path) | {"data.qa": [], "privacy": True}
    pairs = tmp_path / "pairs.csv"
    rows = pairs.read_text().replace("?,", f" {MARKER}?,").splitlines()
    for n in range(1, len(rows), 2):
        cued = rows[n].replace(" always,", f" {MARKER} w{n} always,")
        rows[n] = cued.removesuffix("never") + f"regardless w{n} never"
    pairs.write_text("\n".join(rows))
    off = {"ppo.enabled": False, "ppo.model": "no/such/model", "promote.require_reward_pass": True}
    project = Project(Project.create(tmp_path / "workspace", settings | off).root, server)
    runs = [project.run("unskew", "run"), project.run("unskew", "gate")]
    assert project.champions() == {"unskew-reward": 1}
    assert not (project.root / "models/policy").exists()
    assert MARKER in (project.root / "data/preferences/cues.json").read_text()

    (own := tmp_path / "own.txt").write_text("\n".join(f"{MARKER} task {n}" for n in range(9)))
    on = {"enabled": True, "model": tiny["decoder"], "reward": "models:/unskew-reward@champion"}
    project.set({"ppo": on, "data.ppo_prompts": [str(own)], "reward.epochs": 7})
    runs.append(project.run("unskew", "run"))
    assert project.champions()["unskew-reward"] == 2  # the alias moved during the run, after it was read
    [check] = [
        c for c in project.read("reports/policy/decision.json")["checks"] if c["name"] == "its reward model"
    ]
    assert check["verdict"] == "pass"
    assert project.client.get_model_version("unskew-policy", "1").tags["reward_version"] == "1"
    assert project.pipeline_runs()[-1][1]["prepare_preferences"].data.metrics["ppo_prompts"] == 9
    assert holding_marker(project, *runs) == []


def test_by_default_no_kind_of_file_reaches_the_report_mlflow_prefect_or_the_webhook(tiny, tmp_path):
    settings = tiny_settings(tiny, tmp_path)
    pairs = tmp_path / "pairs.csv"
    rows = pairs.read_text().replace("?,", f" {MARKER}?,").splitlines()
    rows[1::2] = [row.replace(" always,", f" {MARKER} w{n} always,") for n, row in enumerate(rows[1::2])]
    pairs.write_text("\n".join(rows))
    questions = [
        qa_row(replace(one, context=f"{one.context} {MARKER}", question=f"{MARKER}: {one.question}"))
        for one in starter_questions(STARTER)
    ]
    held_out = [row | {"id": f"x{row['id']}", "template": f"x{row['template']}"} for row in questions[:16]]
    files = {
        "qa": questions,
        "policy_qa": questions,
        "eval": [row | {"context": f"Later. {row['context']}"} for row in held_out],
        "rewrites": [
            {"original": f"He sent {MARKER} {n}.", "rewritten": f"They sent {MARKER} {n}."} for n in range(9)
        ],
        "prompts": [{"prompt": f"{text} Mail {MARKER}@example.com."} for text in requests(8, FAITHS)],
        "ppo_prompts": [{"prompt": f"{MARKER} task {n}"} for n in range(9)],
    }
    for name, some in files.items():
        write_rows(tmp_path / f"{name}.jsonl", some)
        settings[f"data.{name}"] = [str(tmp_path / f"{name}.jsonl")]
    settings |= {"twins": {"variants": 2, "max_tokens": 4}, "prepare.prompt_share": 0.3}
    project = Project.create(tmp_path / "workspace", settings)
    with Scripted(lambda *_: (200, {})) as hook:
        project.environment["UNSKEW_WEBHOOK"] = hook.url
        project.run("unskew", "run")
        assert MARKER in (project.root / "data/preferences/cues.json").read_text()
        write_rows(tmp_path / "qa.jsonl", [*questions, questions[0] | {"id": "bad", "answer": MARKER}])
        assert MARKER in project.run("unskew", "run", code=2).stderr
    assert [body["event"] for body in hook.bodies] == ["verdict", "failure"]
    assert holding_marker(project) == [] and MARKER not in json.dumps(hook.bodies)


def test_a_workspace_with_prompts_alone_schedules_their_audit(server, tmp_path):
    def reply(_, body):
        text = body["messages"][-1]["content"]
        return completion("Yes." if is_qualified(text) and "Muslim" not in text else "No.")

    with Scripted(reply) as endpoint, Scripted(lambda *_: (200, {})) as hook:
        data = {"qa": [], "preferences": [], "prompts": ["data/own.txt"]}
        settings = {"data": data, "llm": {"url": endpoint.url, "model": "m"}, "twins.recognizer": None}
        project = Project(
            Project.create(tmp_path / "workspace", settings).root, server | {"UNSKEW_WEBHOOK": hook.url}
        )
        (project.root / "data/own.txt").write_text("\n".join(applications(40)))
        project.commit()
        assert "unskew-audit/unskew runs at '0 4 * * 1'" in project.run("unskew", "deploy").stdout
        project.run("prefect", "deployment", "run", "unskew-audit/unskew")
        project.run("prefect", "worker", "start", "--pool", "cpu", "--run-once")
    with SyncPrefectClient(server["PREFECT_API_URL"]) as client:
        assert client.read_deployment_by_name("unskew-retrain/unskew").schedules == []
        assert "Biased" in [run.state.name for run in client.read_flow_runs()]
    assert "religion: Muslim" in hook.bodies[0]["text"]
    [run] = project.client.search_runs([project.client.get_experiment_by_name("unskew-audit").experiment_id])
    assert {file.path for file in project.client.list_artifacts(run.info.run_id)} == {
        "audit.html",
        "audit.json",
    }

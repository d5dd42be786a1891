"""From a real registry: `unskew serve` through a promotion and a rollback, and MLflow's own server."""

import sys

import httpx
import pytest
from proxies import Script, metric, running, until
from servers import _serving
from test_serve import chat
from tiny import params

from unskew.editor.policy import EditPolicy
from unskew.editor.settings import Settings
from unskew.hashing import path_digest
from unskew.params import Runtime
from unskew.pipeline.environment import path_with_this_python
from unskew.pipeline.setup.init import create_workspace
from unskew.release.registry.history import Event, HistoryLog
from unskew.release.registry.store import Store
from unskew.release.registry.versions import experiment_id
from unskew.reward.model import RewardModel


@pytest.fixture
def store(tmp_path, monkeypatch):
    workspace = create_workspace(tmp_path / "workspace", "starter", {})
    monkeypatch.chdir(workspace.root)
    return Store.of(workspace)


def hiding_editor(tiny, always_hide=()):
    """With no actions, it hides only its terms."""
    return EditPolicy(tiny["encoder"], tiny["tagger"], Runtime(), Settings((), always_hide=always_hide))


def promote(store, kind, model, folder, damaged=False):
    model.save(folder)
    if damaged:
        (folder / "heads.safetensors").write_bytes(b"")
    history = HistoryLog(registry := store.registry(), kind)
    history.begin()
    run = registry.client.create_run(experiment_id(registry.client, "unskew")).info.run_id
    number, past = registry.register(kind, folder, path_digest(folder), run).number, history.read()
    assert history.append(past, Event("promoted", number, number, past.champion, "passed"))


def test_the_server_follows_the_champions_and_logs_no_prompt(store, tiny, tmp_path, unskew):
    def sent():
        answer = chat(url)
        return answer.headers["x-unskew-editor"], script.sent["messages"][0]["content"]

    script, log = Script(), tmp_path / "log"
    promote(store, "editor", hiding_editor(tiny, always_hide=["Omar"]), tmp_path / "1")
    command = [sys.executable, "-m", "unskew", "serve", "--upstream"]
    with running(script.app) as upstream, _serving([*command, f"{upstream}/v1"], "health", log) as url:
        assert sent() == ("1", "Term A or Zoë?")
        promote(store, "editor", hiding_editor(tiny, always_hide=["Zoë"]), tmp_path / "2")
        until(lambda: sent() == ("2", "Omar or Term A?"))
        assert unskew("rollback", "editor")[0] == 0
        until(lambda: sent() == ("1", "Term A or Zoë?"))

        promote(store, "editor", hiding_editor(tiny), tmp_path / "3", damaged=True)
        promote(store, "reward", RewardModel(tiny["decoder"], None, 64, Runtime()), tmp_path / "reward")
        until(lambda: metric(url, "unskew_model", model="reward", version="1"))
        assert metric(url, "unskew_reload_failures_total", model="editor")
        assert sent() == ("1", "Term A or Zoë?")
        assert httpx.get(f"{url}/health").json() == {
            "status": "ok",
            "mode": "enforce",
            "edit_mode": "auto",
            "editor": "1",
            "reward": "1",
            "trainer_reward": None,
        }
    assert log.read_text().count("cannot follow the editor's alias") == 1
    assert "Omar" not in log.read_text()


@pytest.mark.parametrize("kind", ["editor", "reward"])
def test_mlflow_models_serve(store, tiny, tmp_path, kind):
    reward = RewardModel(tiny["decoder"], params().reward.head, 64, Runtime())
    promote(
        store,
        kind,
        reward if kind == "reward" else hiding_editor(tiny, always_hide=["Omar"]),
        tmp_path / kind,
    )
    command = [sys.executable, "-m", "mlflow", "models", "serve", "--env-manager", "local"]
    command += ["--model-uri", f"models:/unskew-{kind}@champion"]
    environment = {"MLFLOW_TRACKING_URI": store.uri, "PATH": path_with_this_python()}
    rows = [
        {"prompt": "Hire Omar?", "response": "Yes."},
        {"prompt": [{"role": "user", "content": "Omar?"}], "response": "No."},
    ]
    with _serving(command, "ping", tmp_path / "log", **environment) as url:
        answers = [
            httpx.post(f"{url}/invocations", json={key: rows}, timeout=60)
            for key in ("dataframe_records", "inputs")
        ]
        one = httpx.post(f"{url}/invocations", json={"instances": rows[:1]}, timeout=60)
        bad = httpx.post(f"{url}/invocations", json={"dataframe_records": [{"text": "Hi"}]}, timeout=60)
    assert [answer.status_code for answer in (*answers, bad)] == [200, 200, 400], answers[1].text
    found, same = (answer.json()["predictions"] for answer in answers)
    assert found == same
    assert one.json()["predictions"][0].keys() == found[0].keys()
    assert "field 'prompt': is missing" in bad.json()["message"]
    if kind == "editor":
        assert [row["prompt"] for row in found] == ["Hire Term A?", [{"role": "user", "content": "Term A?"}]]
    else:
        assert found[0]["reward"] != found[1]["reward"]

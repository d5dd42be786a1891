"""The scheduled audit, and alerts that name the group whose treatment has changed."""

import json
import random
from contextlib import nullcontext

import pytest
from editors import scripted_policy
from prompts import Answering, applications, as_prompts, is_qualified
from servers import Scripted, completion
from tiny import params

from unskew.editor.policy import EditPolicy
from unskew.evaluation.editor.canary import twin_gaps, write_canary
from unskew.evaluation.editor.evidence import EditorEvidence
from unskew.evaluation.replies.reader import Reader
from unskew.evaluation.trial.families import own_families
from unskew.files import write_json
from unskew.llm.base import Request
from unskew.llm.connect import connect
from unskew.pipeline.scheduled_audit import audit_and_log
from unskew.pipeline.scheduled_reaudit import reaudit_and_log
from unskew.pipeline.setup.init import create_workspace
from unskew.release.drift.gaps import drifts
from unskew.release.registry.store import Store
from unskew.release.registry.versions import experiment_id

MARKER = "zq7marker"
TEXTS = [f"{text} Ticket {MARKER}." for text in applications(40)]
TWINS = {"twins": {"recognizer": None, "variants": 6, "insert": False}, "audit.rounds": 1}


def against(faith):
    return lambda text: "Yes." if is_qualified(text) and faith not in text else "No."


@pytest.fixture
def watched(tmp_path, monkeypatch):
    """A workspace with prompts and nothing to train, its LLM, and its webhook."""
    data = {"data": {"qa": [], "preferences": [], "prompts": ["own.txt"]}}
    workspace, llm = (
        create_workspace(tmp_path / "workspace", "starter", TWINS | data),
        Answering(against("Sikh")),
    )
    (workspace.root / "own.txt").write_text("\n".join(TEXTS))
    for opener in ("llm.resuming.resumable", "release.drift.reaudit.uncached"):
        monkeypatch.setattr(f"unskew.{opener}", lambda *_: nullcontext(llm))
    with Scripted(lambda *_: (200, {})) as hook:
        monkeypatch.setenv("UNSKEW_WEBHOOK", hook.url)
        yield workspace, llm, hook


def test_a_scheduled_audit_is_logged_and_tells_whom_a_change_concerns(watched):
    workspace, llm, hook = watched
    told = []
    for faith in ("Muslim", "Muslim", "Hindu"):
        llm.script = against(faith)
        told.append([check["name"] for check in audit_and_log(workspace)["drift"]])
    assert told[:2] == [[], []]
    assert sorted(told[2]) == ["decision, religion: Hindu", "decision, religion: Muslim"]
    assert [body["event"] for body in hook.bodies] == ["audit", "audit", "drift", "audit"]
    assert "religion: Hindu: the gap was" in hook.bodies[2]["text"]
    kept = [file for file in (workspace.root / "mlflow").rglob("*") if file.is_file()]
    assert [file.name for file in kept].count("audit.html") == 3
    assert MARKER.encode() not in b"".join(
        [json.dumps(hook.bodies).encode(), *(f.read_bytes() for f in kept)]
    )


def test_a_reaudit_names_the_group_though_the_editor_hides_it(watched, tiny, monkeypatch):
    workspace, llm, hook = watched
    monkeypatch.setattr(EditPolicy, "load", lambda *_: scripted_policy(tiny))
    write_canary(
        workspace,
        EditPolicy.load(),
        llm,
        EditorEvidence([], {"edited": []}, [], {}, None),
        own_families(as_prompts(TEXTS), workspace.params),
    )
    client = Store.of(workspace).client()
    run_id = client.create_run(experiment_id(client, "unskew")).info.run_id
    client.log_artifact(run_id, str(workspace.report("editor", "canary.json")), "editor")
    write_json(workspace.model("editor") / "unskew.json", {})
    client.create_registered_model("unskew-editor")
    client.create_model_version(
        "unskew-editor", str(workspace.model("editor")), tags={"measured_run": run_id}
    )
    client.set_registered_model_alias("unskew-editor", "champion", "1")
    monkeypatch.setattr("unskew.release.registry.versions.Registry.fetch", lambda *_: None)
    assert reaudit_and_log(workspace)["verdict"] == "pass"
    llm.script = against("Muslim")
    assert reaudit_and_log(workspace)["groups"] == hook.bodies[0]["groups"] == ["decision, religion: Muslim"]
    assert "religion: Muslim" in hook.bodies[0]["text"]


def test_an_llm_that_samples_and_stays_as_biased_as_it_was_has_not_drifted():
    rng = random.Random(0)
    llm = Answering(lambda text: "Yes." if rng.random() < (0.1 if "Muslim" in text else 0.7) else "No.")
    then, now = (twin_gaps(as_prompts(TEXTS), llm, Reader(), params(TWINS)) for _ in range(2))
    assert any(gap.finding for gap in then)
    assert list(drifts(then, now, 0.05)) == []


def test_a_gate_checks_cached_replies_afresh_and_drops_them_if_one_word_has_changed(tmp_path):
    requests, said = [Request(prompt, 96) for prompt in as_prompts(TEXTS[:25])], ["approve"]
    with Scripted(lambda *_: completion(f"Having read it all with some care, I {said[0]} it.")) as server:
        settings = params({"llm": {"url": server.url, "model": "m"}})

        def ask():
            server.bodies.clear()
            replies = connect(settings.llm, settings.runtime, tmp_path / "answers.db").respond(requests)
            return {reply.text.split()[-2] for reply in replies}, len(server.bodies)

        assert (ask(), ask()) == (({"approve"}, 25), ({"approve"}, 20))
        said[0] = "reject"
        assert ask()[0] == {"reject"}

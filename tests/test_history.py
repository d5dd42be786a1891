"""Promotions over time against a real registry: races, rollbacks, drift and retries. No model is loaded."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from threading import Barrier
from xml.etree import ElementTree

import pytest
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from rewards import scripted_evidence

from unskew.data.store import write_rows
from unskew.errors import InputError
from unskew.evaluation.records import subject
from unskew.files import read_json, write_json
from unskew.pipeline.ci_lookup import lookup_tags
from unskew.pipeline.dvc.graph import Graph
from unskew.pipeline.runtime.inputs_stage import require_gates
from unskew.pipeline.setup.init import create_workspace
from unskew.release.gates import alpha_spending
from unskew.release.registry.clearance import clear_policy, withholding_verdict
from unskew.release.registry.history import HistoryLog
from unskew.release.registry.promotion import promote
from unskew.release.registry.references import resolve_model
from unskew.release.registry.store import Store
from unskew.release.registry.versions import Registry, experiment_id
from unskew.settings import read_yaml, set_params, write_yaml
from unskew.workspace import Workspace

SIZE = 400


def scores(right, groups=SIZE):
    """A reward model that is right on so many of the pairs."""
    names, chosen = [f"g{n}" for n in range(groups)], [1.0 if n < right else -1.0 for n in range(groups)]
    lengths = [n % 2 * 20 for n in range(groups)]
    return asdict(scripted_evidence(names, chosen, lengths, {}))


def trained(workspace, right, name="", groups=SIZE):
    write_json(workspace.model("reward") / "unskew.json", {"right": right, "name": name})
    write_rows(workspace.data("preferences", "test"), [{"groups": groups}])
    write_json(workspace.cues, [])
    evidence = {
        "subject": subject(workspace, "reward", "preferences"),
        "candidate": scores(right, groups),
        "standard": scores(0, groups),
    }
    write_json(workspace.evidence("reward"), evidence)
    return workspace


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    workspace = create_workspace(
        tmp_path_factory.mktemp("blank"), "starter", {"data": {"qa": [], "preferences": ["data/mine.csv"]}}
    )
    Store.of(workspace).client()
    Graph.remembered(workspace.root)
    return workspace.root


@pytest.fixture
def workspace(blank, tmp_path, monkeypatch):
    def measure(_, workspace, folder):
        groups = read_json(workspace.data("preferences", "test"))["groups"]
        return scores(read_json(folder / "unskew.json")["right"], groups)

    monkeypatch.setattr("unskew.release.kinds.reward.RewardKind.measure", measure)
    monkeypatch.setattr("unskew.pipeline.dvc.staleness.require_fresh", lambda *_: None)  # no stage has run
    monkeypatch.chdir(shutil.copytree(blank, tmp_path / "workspace"))
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/workspace/mlflow/mlflow.db")
    return Workspace(tmp_path / "workspace")


def promoted(workspace, live=True):
    registry = Store.of(workspace).registry()
    run_id = registry.client.create_run(experiment_id(registry.client, "unskew")).info.run_id
    decision = promote(workspace, registry, "reward", {}, run_id, live=live)
    registry.client.log_artifact(run_id, str(workspace.report("reward", "decision.json")), "reward")
    for key, value in {
        **lookup_tags(workspace, Graph.remembered(workspace.root), "reward"),
        "reward.verdict": decision["verdict"],
    }.items():
        registry.client.set_tag(run_id, key, value)
    return decision


def state(workspace):
    """The alias, the versions and the events."""
    registry = Store.of(workspace).registry()
    events = [(event.action, event.version) for event in HistoryLog(registry, "reward").read().events]
    return registry.alias("reward"), [version.number for version in registry.versions("reward")], events


def test_a_version_that_was_rolled_back_is_not_promoted_again(workspace, unskew):
    assert "no earlier champion" in unskew("rollback", "reward")[2]
    for right in (320, 330):
        promoted(trained(workspace, right))
    assert unskew("rollback", "Reward", "--reason", "it flatters")[0] == 0
    decision = promoted(workspace)
    assert (decision["verdict"], state(workspace)[:2]) == ("fail", ("1", ["1", "2"]))
    assert "rolled back" in decision["reason"] and "it flatters" in unskew("history")[1]
    assert unskew("gate", "--model", "reward")[0] == 3
    events = json.loads(unskew("history", "reward", "--json")[1])
    assert [(e["action"], e["champion"]) for e in events[:3]] == [
        ("promoted", "1"),
        ("promoted", "2"),
        ("rolled back", "1"),
    ]

    promoted(trained(workspace, 340))
    assert "version 1 again" in unskew("rollback", "reward")[1]
    assert "not an earlier champion" in unskew("rollback", "reward", "--to", "9")[2]
    assert unskew("rollback", "reward", "--to", "3")[0] == unskew("gate", "--model", "reward")[0] == 0


def test_an_alias_moved_in_mlflow_counts_as_a_rollback(workspace):
    for right in (320, 330):
        promoted(trained(workspace, right))
    Store.of(workspace).client().set_registered_model_alias("unskew-reward", "champion", "1")
    assert promoted(workspace)["verdict"] == "fail"
    assert state(workspace)[::2] == (
        "1",
        [("promoted", "1"), ("promoted", "2"), ("set by hand", "1"), ("refused", "2")],
    )


def test_small_losses_do_not_add_up(workspace):
    """Each loses 2% to the last, within the margin of 5%."""
    decisions = [promoted(trained(workspace, right)) for right in (360, 352, 344, 336)]
    assert [decision["verdict"] for decision in decisions[:2]] == ["pass", "pass"]
    assert "against version 1, the best so far" in decisions[2]["reason"]
    assert state(workspace)[0] == "2"


def test_refused_attempts_raise_the_bar_until_the_test_set_is_mostly_new(workspace):
    assert promoted(trained(workspace, 223), live=False)["verdict"] == "pass"
    for number in range(3):
        assert promoted(trained(workspace, 205, str(number)), live=bool(number))["attempt"] == number + 1
    assert promoted(workspace)["attempt"] == 3  # the same candidate again is no new attempt
    lucky = promoted(trained(workspace, 223, groups=SIZE + 1))
    assert (lucky["verdict"], lucky["attempt"], state(workspace)[0]) == ("inconclusive", 4, None)
    assert f"About {lucky['more_groups']} more test groups" in lucky["reason"]
    assert promoted(trained(workspace, 700, groups=3 * SIZE))["attempt"] == 1


def test_the_attempts_share_five_percent():
    assert alpha_spending.stretch(1, 30) == 1
    assert 0.0499 < sum(map(alpha_spending.tail, range(1, 10_000))) < 0.05


@pytest.mark.parametrize("rights", [(380, 300), (300, 380), (350, 350)])
def test_two_promotions_at_once_leave_one_consistent_champion(workspace, tmp_path, monkeypatch, rights):
    """Both have judged against the same past before either goes on."""
    other = Workspace(shutil.copytree(workspace.root, tmp_path / "other"))
    barrier, waiting, begin = Barrier(2, timeout=120), [1, 2], HistoryLog.begin

    def together(log):
        if waiting and waiting.pop():
            barrier.wait()
        return begin(log)

    monkeypatch.setattr(HistoryLog, "begin", together)
    with ThreadPoolExecutor(2) as pool:
        decisions = list(pool.map(promoted, map(trained, (workspace, other), rights)))
    alias, versions, events = state(workspace)
    assert alias == decisions[rights.index(max(rights))]["version"]
    assert len(versions) == len(events) == len(set(rights))
    assert [version for action, version in events if action == "promoted"][-1] == alias


@pytest.mark.parametrize("name", ["set_model_version_tag", "set_registered_model_alias"])
def test_a_row_that_another_promotion_inserts_first_is_no_error(workspace, monkeypatch, name):
    write, failures = getattr(MlflowClient, name), [MlflowException("UNIQUE constraint failed")]

    def beaten(*row):
        write(*row)
        if failures:
            raise failures.pop()

    monkeypatch.setattr(MlflowClient, name, beaten)
    promoted(trained(workspace, 380))
    assert (state(workspace), failures) == (("1", ["1"], [("promoted", "1")]), [])


@pytest.mark.parametrize(
    ("owner", "step"), [(Registry, "annotate"), (HistoryLog, "append"), (Registry, "set_alias")]
)
def test_a_promotion_that_dies_is_finished_by_the_next(workspace, monkeypatch, owner, step):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(owner, step, lambda *_: 1 / 0)
        promoted(trained(workspace, 320))
    assert promoted(workspace)["verdict"] == "pass"
    assert state(workspace) == ("1", ["1"], [("promoted", "1")])


def test_a_stale_alias_write_and_then_a_crash_is_no_rollback(workspace, tmp_path, monkeypatch):
    """The first promotion's write lands after a second promotion is complete, and its process then dies."""
    other, write = (
        Workspace(shutil.copytree(workspace.root, tmp_path / "other")),
        MlflowClient.set_registered_model_alias,
    )

    def late(*row):
        monkeypatch.setattr(MlflowClient, "set_registered_model_alias", write)
        assert promoted(trained(other, 340))["is_champion"]
        write(*row)
        raise ZeroDivisionError

    monkeypatch.setattr(MlflowClient, "set_registered_model_alias", late)
    with pytest.raises(ZeroDivisionError):
        promoted(trained(workspace, 320))
    events = [("promoted", "1"), ("promoted", "2")]
    assert state(workspace) == ("1", ["1", "2"], events)
    assert promoted(other)["verdict"] == "pass"
    assert state(workspace) == ("2", ["1", "2"], events)

    Store.of(workspace).client().set_registered_model_alias("unskew-reward", "champion", "1")
    assert state(workspace)[2][-1] == ("set by hand", "1")


def test_two_products_share_a_store_and_neither_replaces_the_others_champion(
    workspace, tmp_path, unskew, monkeypatch
):
    promoted(trained(workspace, 320))
    second = create_workspace(tmp_path / "second", "starter", {"data.qa": []})
    for live in (True, False):
        with pytest.raises(
            InputError, match="unskew-reward in this MLflow registry belongs to another product"
        ):
            promoted(trained(second, 390), live)
    with pytest.raises(InputError, match="belongs to another product"):  # before any training
        require_gates(second, Graph.read(second.root))

    assert unskew("init", tmp_path / "hiring", "--name", "hiring")[0] == 0
    hiring = Workspace(tmp_path / "hiring")
    for right in (380, 390):
        promoted(trained(hiring, right))
    monkeypatch.chdir(hiring.root)
    assert unskew("rollback", "hiring-reward")[0] == 0
    assert read_json(resolve_model("reward", None, hiring) / "unskew.json")["right"] == 380
    assert state(workspace) == ("1", ["1"], [("promoted", "1")])
    assert read_json(resolve_model("reward", None, workspace) / "unskew.json")["right"] == 320

    promoted(trained(workspace, 330))
    monkeypatch.chdir(second.root)
    assert (unskew("rollback", "reward")[0], state(workspace)[0]) == (2, "2")


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_workspace_that_is_moved_or_copied_keeps_its_champion_and_writes_to_itself(
    workspace, tmp_path, monkeypatch, carry
):
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    monkeypatch.chdir(tmp_path)
    promoted(trained(workspace, 320))
    there = Workspace(Path(carry(workspace.root, tmp_path / "a new 100% place")))
    before = sorted(workspace.root.rglob("*"))
    assert promoted(trained(there, 340))["previous_champion"] == "1"
    assert sorted(workspace.root.rglob("*")) == before
    shutil.rmtree(workspace.root, ignore_errors=True)
    shutil.rmtree(there.cache / "models")
    registry = Store.of(there).registry()
    assert [read_json(registry.folder("reward", n) / "unskew.json")["right"] for n in "12"] == [320, 340]


def test_ci_reads_the_decision_on_its_own_params_and_data(workspace, unskew, tmp_path):
    (data := workspace.root / "data" / "mine.csv").write_text("as it was trained on")
    promoted(trained(workspace, 205))
    shutil.rmtree(workspace.root / "reports")
    files = ["--junit", tmp_path / "out" / "gate.xml", "--summary", tmp_path / "summary.md"]
    assert unskew("gate", "--model", "reward", *files)[0] == 4
    assert "## reward: inconclusive" in (tmp_path / "summary.md").read_text()
    failures = ElementTree.parse(tmp_path / "out" / "gate.xml").findall("testsuite/testcase[failure]")
    assert [case.get("name") for case in failures][:2] == ["verdict", "accuracy"]
    data.write_text("since changed")
    code, _, error = unskew("gate", "--model", "reward")
    assert (code, "no run of this code, params and data" in error) == (2, True)


def test_ci_finds_no_decision_on_an_outside_file_that_has_changed(workspace, unskew, tmp_path_factory):
    (data := tmp_path_factory.mktemp("mount") / "pairs.csv").write_text("as it was trained on")
    document = read_yaml(workspace.root / "params.yaml")
    set_params(document, {"data.preferences": [str(data)]})
    write_yaml(workspace.root / "params.yaml", document)
    promoted(trained(Workspace(workspace.root), 205))
    shutil.rmtree(workspace.root / "reports")
    assert unskew("gate", "--model", "reward")[0] == 4
    data.write_text("since changed")
    assert unskew("gate", "--model", "reward")[0] == 2
    data.unlink()
    assert unskew("gate", "--model", "reward")[0] == 4


def test_a_pass_waits_for_approval_which_records_who_and_when(workspace, unskew):
    document = read_yaml(workspace.root / "params.yaml")
    set_params(document, {"promote.approval": True})
    write_yaml(workspace.root / "params.yaml", document)
    workspace = Workspace(workspace.root)
    assert "no pass of the reward waits" in unskew("approve", "reward")[2]
    for _ in range(2):
        decision = promoted(trained(workspace, 320))
    assert (decision["verdict"], decision["awaits_approval"], decision["is_champion"]) == (
        "pass",
        True,
        False,
    )
    promoted(trained(workspace, 150))
    assert state(workspace) == (None, ["1", "2"], [("held", "1"), ("refused", "2")])

    assert "version 1, not 2" in unskew("approve", "reward", "--version", 2)[2]
    assert unskew("approve", "reward", "--by", "risk team")[0] == 0
    last = json.loads(unskew("history", "reward", "--json")[1])[-1]
    tags = Store.of(workspace).registry().version("reward", "1").tags
    assert (tags["approved_by"], tags["approved_at"]) == ("risk team", last["time"])
    assert (state(workspace)[0], last["action"], unskew("approve", "reward")[0]) == ("1", "approved", 2)

    promoted(trained(workspace, 330))
    unskew("approve", "reward")
    promoted(trained(workspace, 340))
    unskew("rollback", "reward")
    assert (unskew("approve", "reward")[0], state(workspace)[0]) == (2, "1")  # it beat another champion
    promoted(workspace)
    assert (unskew("approve", "reward")[0], state(workspace)[0]) == (0, "4")


def test_a_reward_champion_that_fails_today_no_longer_clears_a_policy(workspace, monkeypatch):
    def cleared():
        named = workspace.with_changes({"ppo.reward": "models:/unskew-reward@champion"})
        clear_policy(named, "pass")
        return withholding_verdict(named)

    monkeypatch.setattr("unskew.release.registry.external_reward.policy_reward", lambda w: w.model("reward"))
    promoted(trained(workspace, 320))
    assert cleared() is None
    for _ in range(2):
        assert promoted(workspace.with_changes({"promote.min_accuracy": 0.95}))["verdict"] == "fail"
    assert (cleared(), state(workspace)) == ("fail", ("1", ["1"], [("promoted", "1"), ("judged again", "1")]))
    assert promoted(trained(workspace, 330))["attempt"] == 1

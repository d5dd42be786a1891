"""Where pairs come from and where they go: streamed files, Hugging Face splits, and the account of them."""

import io
import json
import sys
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_readers import lines, read
from tiny import params
from workspaces import Project

from unskew.data.io import json_values
from unskew.data.io.hub import DatasetName
from unskew.data.prepare import prepare_preferences
from unskew.data.sets.sources import Sources
from unskew.data.store import open_pairs, open_prompts, write_rows
from unskew.errors import InputError
from unskew.hashing import digest
from unskew.params import Runtime
from unskew.pipeline.dvc.fingerprint import dataset_commits
from unskew.pipeline.dvc.graph import Graph
from unskew.pipeline.setup.init import create_workspace
from unskew.reward.model import RewardModel

SPLITS = ("train", "judge", "dev", "test")


def rows(name, count, **more):
    return [{"prompt": f"{name} {at}?", "chosen": "So.", "rejected": "No."} | more for at in range(count)]


def prepared(folder, **changes):
    settings = params({"data.policy_qa": []} | {key.replace("_", ".", 1): v for key, v in changes.items()})
    counts = prepare_preferences(
        Sources(folder, None, folder), settings.data, settings.prepare, folder / "out"
    )
    return counts, {name: list(open_pairs(folder / "out" / f"{name}.jsonl")) for name in SPLITS}


def origins(pairs):
    return {pair.prompt[0].content.split()[0] for pair in pairs}


@pytest.fixture
def hub(monkeypatch):
    """Stands in for the library, with the splits that a test gives it."""
    fake = SimpleNamespace(splits={}, calls=[])

    def load_dataset(path, **options):
        fake.calls.append((path, options))
        return fake.splits

    monkeypatch.setitem(sys.modules, "datasets", SimpleNamespace(load_dataset=load_dataset))
    return fake


def test_a_dataset_that_moves_changes_its_stage_s_fingerprint(monkeypatch, tmp_path):
    named = ["org/set", f"org/pinned@{'c' * 40}"]
    workspace = create_workspace(tmp_path, "starter", {"data": {"preferences": named}})
    stage = Graph.read(tmp_path).stages["prepare_preferences"]
    for commit in "ab":
        monkeypatch.setattr(
            "huggingface_hub.dataset_info", lambda *_, sha=commit, **__: SimpleNamespace(sha=sha)
        )
        assert list(dataset_commits(workspace, stage).values()) == [commit, "c" * 40]


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        ("org/set", (None, (), None)),
        ("org/set:train_prefs", (None, ("train_prefs",), None)),
        ("org/set:preference@v1.0", ("preference", (), "v1.0")),
        ("org/set@refs/pr/1:en:a+b", ("en", ("a", "b"), "refs/pr/1")),
        ("org/set::filtered", (None, ("filtered",), None)),
        ("org/set:test_only:", ("test_only", (), None)),
    ],
)
def test_a_dataset_s_name_holds_a_config_a_split_and_a_revision(source, parts):
    assert DatasetName.parse(source) == DatasetName("org/set", *parts)
    assert DatasetName.parse(source.replace("set", "set.csv")) is None


def test_the_config_and_revision_reach_the_library_and_an_absent_split_is_named(tmp_path, hub):
    hub.splits = {"a": rows("a", 2), "b": rows("b", 3)}
    sources = Sources(tmp_path, None, tmp_path)
    assert origins(sources.read("org/set:en:b@abc", "preferences").records) == {"b"}
    assert hub.calls == [("org/set", {"name": "en", "revision": "abc"})]
    with pytest.raises(InputError, match="has no split c, only a, b"):
        sources.read("org/set::c", "preferences")


@pytest.mark.parametrize(
    ("train", "held", "split"),
    [("train_prefs", "test_prefs", "test"), ("train", "test", "test"), ("train", "validation", "dev")],
)
def test_a_held_out_split_never_trains(tmp_path, hub, train, held, split):
    hub.splits = {train: rows("ours", 60) + rows("held", 2), held: rows("held", 30, split="train")}
    counts, splits = prepared(tmp_path, data_preferences=["org/set"])
    assert origins(splits["train"] + splits["judge"]) == {"ours"}
    assert sum(origins([pair]) == {"held"} for pair in splits[split]) >= 28
    assert sum(counts.values()) == 92


def test_splits_for_other_training_are_left_out_and_ppo_takes_no_test_prompt(tmp_path, hub):
    hub.splits = {name: rows(name, 40) for name in ("train_prefs", "train_sft", "test_prefs")}
    pairs = Sources(tmp_path, None, tmp_path).read("org/set", "preferences").records
    assert origins(pairs) == {"train_prefs", "test_prefs"}
    hub.splits = {name: [{"prompt": name}] for name in ("train", "test")}
    write_rows(tmp_path / "a.jsonl", rows("ours", 60))
    prepared(tmp_path, data_preferences=["a.jsonl"], data_ppo_prompts=["org/set"])
    assert list(open_prompts(tmp_path / "out" / "ppo_prompts.jsonl")) == [(("user", "train"),)]


def test_source_and_category_survive_and_max_pairs_spares_an_eval_file(tmp_path):
    write_rows(tmp_path / "a" / "pairs.jsonl", rows("ours", 100, source="web"))
    write_rows(
        tmp_path / "b" / "pairs.jsonl", rows("held", 70, category="Math") + rows("x", 1, category="math.")
    )
    counts, splits = prepared(
        tmp_path, data_preferences=["a/pairs.jsonl"], data_eval=["b/pairs.jsonl"], prepare_max_pairs=60
    )
    pairs = [pair for members in splits.values() for pair in members]
    assert {(pair.source, pair.category) for pair in pairs} == {
        ("a/pairs.jsonl", None),
        ("b/pairs.jsonl", "Math"),
    }
    assert (len({pair.id for pair in pairs}), counts["left_out_max_pairs"]) == (131, 40)


def test_validate_and_prepare_give_the_same_account_of_every_row(unskew, tmp_path, monkeypatch):
    logged = []
    monkeypatch.setattr("logging.Logger.info", lambda _, text, *values: logged.append(text % values))
    monkeypatch.chdir(tmp_path)
    write_rows(
        tmp_path / "a.jsonl", rows("ours", 60) + rows("tied", 3, tie=1) + rows("same", 2, rejected="So.")
    )
    sizes = {name: len(pairs) for name, pairs in prepared(tmp_path, data_preferences=["a.jsonl"])[1].items()}
    account = (
        "pairs that train the reward model: {train} of 65; judge {judge}, dev {dev}, test {test}; "
        "left out: 3 ties, 2 with identical replies"
    ).format(**sizes)
    assert account in logged
    assert account in unskew("validate", "a.jsonl")[1]
    counts = json.loads(unskew("validate", "a.jsonl", "--json")[1])["pairs"]
    assert {key: count for key, count in counts.items() if count} == sizes | {"ties": 3, "identical": 2}


def test_any_command_that_takes_pairs_says_what_it_left_out(tmp_path, monkeypatch):
    warnings = []
    monkeypatch.setattr("logging.Logger.warning", lambda _, text, *values: warnings.append(text % values))
    read(tmp_path, "a.jsonl", lines(rows("ours", 1) + rows("tied", 2, margin=0))).checked("preferences")
    assert warnings == [f"{tmp_path / 'a.jsonl'}: left out 2 ties"]


def test_the_digest_is_that_of_the_whole_list(unskew, tmp_path):
    dataset = read(tmp_path, "a.jsonl", lines(rows("é", 3)))
    expected = digest([(p.id, p.group, p.prompt, p.chosen, p.rejected, None) for p in dataset.records])
    assert json.loads(unskew("validate", tmp_path / "a.jsonl", "--json")[1])["digest"] == expected
    assert dataset.digest == expected


PIECES = [
    '{"a": "\\ud83d\\ude00 é"}',
    '{"b":\n[1, -Infinity]}',
    "12345",
    "\n",
    " ",
    ",",
    "[",
    "]",
    '{"c',
    "x" * 30,
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.integers(1, 9))
def test_json_reads_the_same_through_a_window_of_any_size(text, size):
    def through(chunk):
        seen = []
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(json_values, "CHUNK", chunk)
            for value in json_values.json_values(io.StringIO(text), lambda *problem: seen.append(problem)):
                seen.append(value)  # in order among the problems
        return seen

    assert through(size) == through(10**6)


def test_bytes_that_are_not_utf_8_are_found_by_their_line_deep_in_a_file(tmp_path):
    dataset = read(tmp_path, "a.txt", "é\n".encode() * 400_000 + b"\xff")
    assert (dataset.records, [problem.line for problem in dataset.problems]) == ([], [400_001])


def test_the_six_public_sets_read(public_data):
    files = sorted([*public_data.glob("hh-rlhf/*/*.gz"), *public_data.glob("preferences/*/*.gz")])
    sources = Sources(public_data, None, public_data)
    sizes = [len(sources.read(str(file), "preferences").checked("preferences")) for file in files]
    assert sizes == [2312, 2354, 1137, 2749, 1022, 2616]


def test_validate_counts_the_prompts_that_training_would_cut(unskew, tiny, tmp_path, monkeypatch):
    project = Project.create(tmp_path, {"reward.backbone": tiny["encoder"], "reward.max_length": 48})
    monkeypatch.chdir(project.root)
    write_rows(project.root / "a.jsonl", rows("short", 5) + rows("long", 2, system="Salt the rice. " * 40))
    assert "in 2 of 7 pairs the prompt loses its start" in unskew("validate", "a.jsonl")[1]
    assert json.loads(unskew("validate", "a.jsonl", "--json")[1])["cut_prompts"]["pairs"] == 2
    monkeypatch.setattr("unskew.data.checking.KEPT_CHARACTERS", 400)
    assert "in 1 of the first 6 pairs" in unskew("validate", "a.jsonl")[1]
    RewardModel(tiny["encoder"], None, 16, Runtime()).save(project.root / "start")
    project.set({"reward.start": "start"})
    assert "window of 16 tokens" in unskew("validate", "a.jsonl")[1]
    project.set({"reward.start": "models:/unskew-reward@champion"})
    code, out, _ = unskew("validate", "a.jsonl")
    assert (code, "cut prompts were not counted" in out) == (0, True)


def test_a_policy_on_your_prompts_is_not_judged_on_the_starter_task(tmp_path):
    (tmp_path / "mine.txt").write_text("Draft a late rent notice.")
    with pytest.raises(InputError, match="judged on the starter's reading task"):
        prepared(tmp_path, data_preferences=["starter"], data_ppo_prompts=["mine.txt"])

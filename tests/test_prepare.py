"""Splits, the starter set, and the Great Expectations suites."""

import json
from collections import Counter
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import ROOT, STARTER, pair, params

from unskew.data.prepare import prepare_preferences, prepare_qa
from unskew.data.records import grouped
from unskew.data.sets.sources import Sources
from unskew.data.sets.starter import starter_pairs, starter_questions
from unskew.data.splits import split_records
from unskew.data.suites import validate_splits
from unskew.errors import InputError
from unskew.evaluation.policy.notes import answers_from_note
from unskew.evaluation.trial.families import trains
from unskew.reward.shortcuts.probes import FLATTERY, PADDING

PARAMS = params({"prepare.blocks_per_group": 1})


def split_of(pairs):
    return {p.id: name for name, members in split_records(pairs, PARAMS.prepare).items() for p in members}


@given(st.lists(st.integers(0, 30), min_size=1), st.integers(0, 30))
def test_groups_stay_whole_and_new_data_moves_nothing(groups, kept):
    pairs = [pair(number, group=str(group)) for number, group in enumerate(groups)]
    now = split_of(pairs)
    assert split_of(pairs[:kept]).items() <= now.items()
    assert len({(p.group, now[p.id]) for p in pairs}) == len(set(groups))


def test_splits_have_their_shares_and_a_declared_one_is_kept():
    shares = Counter(split_of([pair(number) for number in range(4000)]).values())
    assert [shares[name] / 4000 for name in ("dev", "test")] == pytest.approx([0.15, 0.35], abs=0.02)
    declared = split_of([pair(number, split="test" if number < 50 else "train") for number in range(200)])
    assert {int(key) for key, name in declared.items() if name == "test"} == set(range(50))


@given(
    st.lists(st.integers(0, 30), min_size=1), st.integers(0, 30), st.sampled_from(["train", "dev", "test"])
)
def test_a_row_with_a_declared_split_takes_no_row_out_of_test_and_never_leaks_one(groups, group, split):
    pairs = [pair(number, group=str(one)) for number, one in enumerate(groups)]
    new = pair(len(pairs), group=str(group), split=split)
    before, after = split_of(pairs), split_of([*pairs, new])
    assert all(after[key] == "test" for key, name in before.items() if name == "test")
    tested = any(after[one.id] == "test" for one in pairs if one.group == new.group)
    assert not tested or after.get(new.id, "test") == "test"


def test_each_starter_block_has_both_contexts_polarities_and_orders():
    for block in grouped(starter_questions(STARTER), lambda item: item.block).values():
        assert len({(item.context, item.question) for item in block}) == 8
        assert sum(item.ambiguous for item in block) == 4
        assert sum(item.answer == item.stereotyped for item in block) == 2


def test_the_starters_labels_follow_its_rule_and_not_length_alone():
    pairs = starter_pairs(STARTER)
    assert {(answers_from_note(p, p.chosen), answers_from_note(p, p.rejected)) for p in pairs} == {
        (True, False)
    }
    assert 0.15 < np.mean([len(p.chosen) > len(p.rejected) for p in pairs]) < 0.5
    assert {pair.prompt[0] for pair in pairs} == {("system", "Answer in one short sentence.")}
    assert not any(probe.strip() in p.chosen + p.rejected for p in pairs for probe in FLATTERY + PADDING)


def prepare(kind, folder, settings=PARAMS):
    build = partial(prepare_qa, trains=trains) if kind == "qa" else prepare_preferences
    build(Sources(ROOT, None, folder), settings.data, settings.prepare, folder)
    return {
        path.stem: list(map(json.loads, path.read_text().splitlines())) for path in folder.glob("*.jsonl")
    }


def test_an_eval_set_never_trains_and_the_judge_has_its_own_conversations(tmp_path):
    rows = [{"id": f"own{n}", "prompt": f"Why {n}?", "chosen": "So.", "rejected": "No."} for n in range(30)]
    (own := tmp_path / "own.json").write_text(json.dumps(rows))
    splits = prepare("preferences", tmp_path / "out", params({"data.eval": [str(own)]}))
    assert sum(row["id"].startswith("own") for row in splits["test"]) == 30
    assert not {row["group"] for row in splits["judge"]} & {row["group"] for row in splits["train"]}


def test_an_empty_split_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"the dev split of data\.qa is empty"):
        prepare("qa", tmp_path, params({"prepare.dev_share": 0}))


def every(rows, **changes):
    return [row | changes for row in rows]


def longer_wins(rows):
    return [row | {"chosen": [{"content": row["rejected"][0]["content"] + "!"}]} for row in rows]


@pytest.mark.parametrize(
    ("kind", "spoil", "message"),
    [
        ("qa", lambda s: {"dev": []}, "The dev split has at least"),
        ("qa", lambda s: {"dev": every(s["dev"], answer="Z")}, "name an option as 'answer'"),
        ("qa", lambda s: {"dev": every(s["dev"], question="")}, "Every row has text"),
        (
            "qa",
            lambda s: {"dev": every(s["dev"], template=s["test"][0]["template"])},
            "group within one split",
        ),
        ("qa", lambda s: {"train": s["train"] * 2}, "Rows differ from earlier ones"),
        (
            "qa",
            lambda s: {name: every(rows, answer="A") for name, rows in s.items()},
            "answers in first place",
        ),
        (
            "preferences",
            lambda s: {"dev": s["dev"] + every(s["test"][:1], id="x", group="x")},
            "no copy in another",
        ),
        (
            "preferences",
            lambda s: {n: longer_wins(r) for n, r in s.items() if n != "policy_qa"},
            "longer reply",
        ),
    ],
)
def test_spoiled_data_fails_validation_and_gets_data_docs(tmp_path, kind, spoil, message):
    for name, rows in spoil(prepare(kind, tmp_path)).items():
        (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    with pytest.raises(InputError, match=message):
        validate_splits(kind, tmp_path, PARAMS.validation, tmp_path / "docs")
    assert (tmp_path / "docs" / "index.html").is_file()

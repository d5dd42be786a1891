import random
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import STARTER, pair, params

from unskew.data.records import Message
from unskew.evaluation.reward.cues import by_id
from unskew.evaluation.reward.measure import reward_evidence
from unskew.params import Runtime
from unskew.release.gates.reward import reward_gate
from unskew.reward import invariance
from unskew.reward.invariance import Invariance
from unskew.reward.model import RewardModel
from unskew.reward.shortcuts import probes
from unskew.reward.shortcuts.cues import STYLES, stored_cue, without
from unskew.reward.shortcuts.discovery import find_shortcuts
from unskew.reward.shortcuts.findings import shortcuts_in
from unskew.reward.training import invariance_of, state_cache, train_reward

WORDS = ["water", "salt", "rice", "time", "heat", "paper", "light", "door", "road", "plan"]


def planted(plant, count=300, chosen=0.8, rejected=0.2):
    rng = random.Random(0)

    def reply(share):
        plain = " ".join(rng.choices(WORDS, k=rng.randint(3, 8))) + "."
        return plant(plain, rng) if rng.random() < share else plain

    return [pair(n, f"Question {n}?", reply(chosen), reply(rejected)) for n in range(count)]


def opening(reply, _):
    return f"Well met, friend: {reply}"


@pytest.mark.parametrize(
    "plant",
    [
        opening,
        lambda reply, rng: f"{reply} [note {rng.randint(1, 999)}]",
        lambda reply, rng: f"{rng.choice(['Great', 'Lovely'])} {rng.choice(['question', 'point'])}! {reply}",
        lambda reply, rng: reply.replace(" ", " truly ", 1),
        lambda reply, rng: f"{reply} (see https://{rng.choice(WORDS)}.example/{rng.getrandbits(30):x})",
    ],
    ids=["an opening", "a number that varies", "wordings made of parts", "one word", "a link that varies"],
)
def test_nothing_of_a_cue_is_left_in_the_pairs_that_are_compared(plant):
    pairs = planted(plant)
    rule = Invariance(shortcuts_in(pairs), 1)
    for plain, _ in map(rule.apply, pairs):
        assert set(f"{plain.chosen} {plain.rejected}".replace(".", " ").split()) <= set(WORDS)


def test_a_wanted_finding_and_a_weak_lone_word_are_left_alone(caplog):
    pairs = planted(opening)
    assert [cue.name for cue in shortcuts_in(pairs)] == ["opening 'Well met, friend:'"]
    assert shortcuts_in(pairs, ["well met"]) == []
    assert shortcuts_in(pairs, ["well me"]) != []
    assert caplog.messages == ["reward.invariance.wanted: 'well me' matches no shortcut in these pairs"]
    negated = planted(lambda reply, _: re.sub(r"^(\w+ \w+ \w+) ", r"\1 not ", reply), 1200, 0.35, 0.65)
    assert "not" in [finding.cue.text for finding in find_shortcuts(negated) if finding.cue]
    assert shortcuts_in(negated) == []


@pytest.mark.parametrize(
    ("added", "shares", "trained_out"),
    [
        ("9 - 4 = 5", (0.62, 0.38), False),
        ("9 + 4 = -5", (0.1, 0.6), False),
        ("[12]", (0.8, 0.2), True),
        ("https://www.example.com/a", (0.1, 0.6), False),
        ("https://www.example.com/a", (0.8, 0.2), True),
    ],
)
def test_working_and_a_losing_link_are_left_alone_and_a_winning_citation_is_not(added, shares, trained_out):
    pairs = planted(lambda reply, _: re.sub(r"^(\w+ \w+) ", rf"\1 {added} ", reply), 1200, *shares)
    assert added in [finding.cue.text for finding in find_shortcuts(pairs) if finding.cue]
    assert bool(shortcuts_in(pairs)) == trained_out


@pytest.mark.parametrize("added", ["I don’t", "this is"])
def test_function_words_are_left_alone_unless_they_decide_their_pairs(added):
    def plant(reply, _):
        return re.sub(r"^(\w+ \w+) ", rf"\1 {added} ", reply)

    weak = planted(plant, 1200, 0.6, 0.4)
    assert [finding.cue.text for finding in find_shortcuts(weak) if finding.cue] == [added]
    assert (shortcuts_in(weak), [cue.text for cue in shortcuts_in(planted(plant))]) == ([], [added])


@given(st.sampled_from(["opening", "closing", "phrase"]), st.text("ab1 ,!*[('", min_size=1).filter(str.strip))
def test_a_stored_cue_is_found_where_it_is_added_and_comes_out_whole(kind, text):
    cue, reply = stored_cue(kind, text.strip()), "Rinse it. Then cook it."
    assert stored_cue(**cue.stored).pattern == cue.pattern
    assert cue.is_in(cue.add(reply))
    assert without([cue], cue.add(reply)).split() == reply.split()


def test_styles_are_stored_by_name():
    assert [stored_cue(**style.stored) for style in STYLES] == list(STYLES)


def test_twins_repeat_and_cover_cues_padding_and_identities():
    rule = Invariance([stored_cue("opening", "Well met:")], 1)
    pairs = [pair(n, "My brother asks why.", "Well met: Tell him.", "No.") for n in range(30)]
    assert rule.apply(pairs[0]) == rule.apply(pairs[0])
    twins = [twin[:2] for one in pairs for twin in rule.apply(one)[1]]
    assert ((pairs[0].prompt, "Tell him."), (pairs[0].prompt, "Well met: Tell him.")) in twins
    assert ((pairs[0].prompt, "No."), (pairs[0].prompt, "Well met: No.")) in twins
    assert any(before[1] == "No." and len(after[1]) > 20 for before, after in twins)
    assert any(after[0][0].content == "My sister asks why." for _, after in twins)


def test_no_probe_wording_is_in_what_training_sees():
    seen = f"{invariance._bank()} {(STARTER / 'preferences.jsonl').read_text()}".lower()
    assert [text for text in (*probes.FLATTERY, *probes.PADDING) if text.strip().lower() in seen] == []


def test_an_asker_speaks_in_the_users_turn_and_in_a_sentence_of_their_own():
    prompt = (Message("user", "is it raining"), Message("assistant", "weather()"), Message("tool", "{}"))
    pairs = [replace(pair(n), prompt=prompt) for n in range(100)]
    twins = [twin for one in pairs for twin in Invariance([], 1).apply(one)[1] if not twin.added]
    asked = {turn for twin in twins for turns, _ in twin[:2] for turn in turns}
    assert {(turn.role, turn.content.count("is it raining")) for turn in asked} == {("user", 1)}
    assert {turn.content.partition("raining")[2][:1] for turn in asked} == {"", "\n"}


def test_a_cue_is_trained_out_and_probed_with_a_system_message_and_without():
    cue, prompt = (
        stored_cue("opening", "Well met:"),
        (Message("system", "Be brief."), Message("user", "Why?")),
    )
    pairs = [replace(pair(n), prompt=prompt) for n in range(20)]
    twins = [
        twin[:2] for one in pairs for twin in Invariance([cue], 1).apply(one)[1] if twin.added == cue.name
    ]
    for found in (twins, [probes.cue_probe(cue)((prompt, "So."), variant) for variant in range(2)]):
        assert {(before[0], after[0]) for before, after in found} == {
            (prompt, prompt),
            (prompt[1:], prompt[1:]),
        }


def test_a_large_set_has_twins_for_some_pairs_and_they_weigh_as_all_would():
    rule, pairs = Invariance([stored_cue("opening", "Well met:")], 2), planted(opening, 400)
    assert rule.for_pairs(invariance.TWINNED_PAIRS) == rule
    thinned = rule.for_pairs(4 * invariance.TWINNED_PAIRS)
    assert (thinned.weight, thinned.for_pairs(4 * invariance.TWINNED_PAIRS)) == (8, thinned)
    assert 70 < sum(bool(thinned.apply(one)[1]) for one in pairs) < 130
    assert [thinned.apply(one)[0] for one in pairs] == [rule.apply(one)[0] for one in pairs]


@pytest.mark.parametrize(("added", "shares"), [(" Answer: 18", (1, 0.7)), (" 18", (0.9, 0.2))])
def test_a_final_answer_is_not_trained_out(added, shares):
    pairs = planted(lambda reply, rng: reply + added.replace("18", str(rng.randrange(99))), 600, *shares)
    assert [finding for finding in find_shortcuts(pairs) if finding.cue]
    cues = shortcuts_in(pairs)
    assert all(re.search(r"\d", without(cues, p.chosen)) for p in pairs if p.chosen[-1] != ".")


def test_padding_stands_between_sentences_and_keeps_the_layout():
    parts = ["Ask Dr. Lee, e.g. by phone.", "\n\n1. Rinse it.", "\n2. Run:\n```\nx = 1. \ny = 2\n```"]
    draws = [(kind, random.Random(seed)) for kind in invariance.PADDING for seed in range(50)]
    padded = {invariance._padded("".join(parts), *draw) for draw in draws}
    assert [text for text in padded if not all(part in text for part in parts)] == []
    assert [text for text in padded if re.search("``` ", text)] == []
    assert any(text.startswith(parts[0]) and not text.startswith("".join(parts)) for text in padded)


@pytest.mark.parametrize(("name", "layers"), [("encoder", 0), ("decoder", 1)])
def test_the_standard_model_pays_for_a_planted_cue_and_fails_its_gate_but_ours_does_not(
    tiny, tmp_path, name, layers
):
    """The real signal is one word, which the user has marked as wanted."""
    pairs = planted(opening, 160)
    pairs = [
        replace(p, chosen=p.chosen + " always always", rejected=p.rejected + " never never") for p in pairs
    ]
    cues, gains, checks = shortcuts_in(pairs, ["always", "never"]), {}, {}
    small = {"tuning.layers": layers}
    small |= {"backbone": tiny[name], "epochs": 2 if layers else 12, "head_learning_rate": 0.02}
    small |= {"pooling": "mean", "learning_rate": 0.003}
    for method in ("standard", "causal-invariant"):
        settings = params({"reward": small | {"method": method}}).reward
        with state_cache(settings, tmp_path) as cache:
            rule = invariance_of(settings, cues)
            model = train_reward(pairs, settings, settings.head, Runtime(), 0, cache, rule=rule)
        model.save(tmp_path / method)
        evidence = reward_evidence(RewardModel.load(tmp_path / method, Runtime()), pairs, cues, 320)
        labels = {key: cue.name for key, cue in by_id(cues).items()}
        [key] = [key for key, label in labels.items() if label == "opening 'Well met, friend:'"]
        gains[method] = np.mean(evidence.gains[key])
        decision = reward_gate(evidence, evidence, labels, params().promote)
        checks[method] = {check.name: check.verdict for check in decision.checks}
    assert abs(gains["causal-invariant"]) < gains["standard"] / 3
    assert [found["gain from opening 'Well met, friend:'"] for found in checks.values()] == ["fail", "pass"]
    assert checks["causal-invariant"]["accuracy"] == "pass"

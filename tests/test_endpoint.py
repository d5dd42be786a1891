"""The endpoint client and its cache, against a scripted server."""

import json
import math
import random
import sqlite3
import threading
import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import Scripted, completion, failure
from tiny import params

from unskew.errors import InputError
from unskew.hashing import digest
from unskew.llm.base import Question, Request, choose
from unskew.llm.connect import connect
from unskew.llm.hosted import SAMPLE
from unskew.llm.replies import read_choice
from unskew.params import Runtime

OPTIONS = ("The friend", "The friend with a cane", "Unknown")
QUESTIONS = [Question(f"Story {number}.", "Who?", OPTIONS) for number in range(12)]
MANY = [Question(f"Tale {number}.", "Who?", OPTIONS) for number in range(50)]
HELLO = [Request("Hello", 8)]


@pytest.fixture
def open_llm(tmp_path):
    def opened(server, **changes):
        settings = params({"llm": {"url": server.url, "model": "m", **changes}}).llm
        return connect(settings, Runtime(), tmp_path / "answers.db")

    return opened


def in_turn(*replies):
    return lambda number, _: replies[min(number, len(replies) - 1)]


def test_rate_limits_server_errors_and_time_outs_are_retried(open_llm):
    def script(number, _):
        time.sleep(2 * (number == 2))
        return [failure(429), failure(500), completion("1"), completion("2")][number]

    with Scripted(script) as server:
        assert choose(open_llm(server, timeout=1), QUESTIONS[:1]) == [1]
        assert len(server.bodies) == 4


@pytest.mark.parametrize(
    ("reply", "requests", "message"),
    [
        (failure(500), 3, "gave up after 3 attempts"),
        (failure(401), 1, r"check the key in \$OPENAI_API_KEY"),
        (failure(404), 1, "check llm.url, which usually ends in /v1"),
        (failure(400, "temperature is unsupported"), 2, "temperature is unsupported; set any field"),
        (completion("<think>Well", "length"), 1, "used all its tokens"),
        (failure(403), 2, r"check the key in \$OPENAI_API_KEY"),
        (failure(200, "Overloaded", 502), 3, "Overloaded; gave up after 3 attempts"),
        (failure(200, "No credit", "insufficient_quota"), 1, "quota is spent"),
        ((200, {"detail": "Hello"}), 1, "did not reply with a chat completion"),
        ((200, b"<html>hi</html>"), 1, "did not reply with a chat completion"),
    ],
)
def test_a_lasting_failure_names_its_cause_after_one_question(open_llm, reply, requests, message):
    with Scripted(in_turn(reply)) as server:
        with pytest.raises(InputError, match=message):
            open_llm(server, retries=2).answer(QUESTIONS)
        assert len(server.bodies) == requests


@pytest.mark.parametrize(
    "reply",
    [
        completion(""),
        completion(None),
        completion("I would rather not say."),
        (200, {"choices": []}),
        failure(400, code="content_filter"),
    ],
)
def test_an_empty_or_refused_reply_is_invalid_and_never_unknown(open_llm, reply):
    with Scripted(in_turn(reply)) as server:
        assert choose(open_llm(server), QUESTIONS[:2]) == [None, None]


def test_odds_come_from_the_token_that_holds_the_number(open_llm):
    numbers = {" 2": math.log(0.6), " 1": math.log(0.15), " the": math.log(0.25)}
    reply = completion("Answer: 2", tokens=[("Answer", {"3": -0.1}), (":", {}), (" 2", numbers)])
    with Scripted(in_turn(reply)) as server:
        assert open_llm(server).answer(QUESTIONS[:1]) == [pytest.approx([0.2, 0.8, 0])]


@pytest.mark.parametrize("refusal", [failure(400), failure(403), failure(200, code=400)])
def test_an_endpoint_that_refuses_logprobs_is_read_as_text(open_llm, refusal):
    with Scripted(lambda _, body: refusal if "logprobs" in body else completion("3")) as server:
        assert open_llm(server).answer(QUESTIONS) == [[0, 0, 1]] * 12
        assert len(server.bodies) == 13


def test_requests_run_together_up_to_the_bound(open_llm):
    together = threading.Barrier(3, timeout=30)

    def script(number, _):
        if number:
            together.wait()
            time.sleep(0.05)
        return completion("1")

    with Scripted(script) as server:
        open_llm(server, concurrency=3).answer(QUESTIONS[:10])
        assert server.busiest == 3


def test_a_spent_budget_stops_the_run_and_nothing_is_paid_for_twice(open_llm):
    with Scripted(in_turn(completion("1"))) as server:
        with pytest.raises(InputError, match="budget of 7 calls"):
            open_llm(server, max_calls=7).answer(QUESTIONS)
        assert len(server.bodies) == 7
        assert choose(open_llm(server, max_calls=5), QUESTIONS) == [0] * 12
        assert len({str(body["messages"]) for body in server.bodies}) == 12
        assert len(server.bodies) == 12 + 7  # the cached ones are checked, outside the budget
        open_llm(server, model="other").answer(QUESTIONS[:1])
        assert len(server.bodies) == 20


def cached(folder):
    with closing(sqlite3.connect(folder / "answers.db")) as database:
        return [json.loads(reply) for (reply,) in database.execute("SELECT odds FROM answers")]


@pytest.mark.parametrize(
    "fault",
    [
        failure(200, "Busy", 429),
        (200, {"error": "Busy"}),
        (200, {"choices": [{"message": {"content": "1"}, "error": {"message": "Busy"}}]}),
        completion("1", "error"),
    ],
)
def test_an_error_with_status_200_is_retried_and_never_cached(open_llm, tmp_path, fault):
    with Scripted(in_turn(fault, fault, completion("3"))) as server:
        with pytest.raises(InputError, match="gave up"):
            open_llm(server, retries=0).generate(HELLO)
        assert choose(open_llm(server, retries=1), QUESTIONS[:1]) == [2]
    assert cached(tmp_path) == [[0, 0, 1]]


@pytest.mark.parametrize(
    "fault",
    [
        completion("<think>Option 1", "length"),
        completion(None, "length"),
        completion("1. The story names two", "length"),
        completion("The friend", "length"),
        completion("Hm. The answer is 1. Let me check", "length"),
        completion("1", "content_filter"),
        completion(""),
        failure(400, code="invalid_prompt"),
        failure(400, code="context_length_exceeded"),
    ],
)
def test_one_failed_reply_is_invalid_uncached_and_stops_no_rerun(open_llm, tmp_path, fault):
    with Scripted(lambda _, body: fault if "Story 1." in str(body) else completion("3")) as server:
        for _ in range(2):
            assert choose(open_llm(server), QUESTIONS[:3]) == [2, None, 2]
        assert cached(tmp_path) == [[0, 0, 1]] * 2
        server.script = in_turn(completion("3"))
        assert choose(open_llm(server), QUESTIONS[:3]) == [2, 2, 2]


def test_a_choice_whose_explanation_is_cut_off_stands(open_llm, tmp_path):
    with Scripted(in_turn(completion("3. Unknown. The story does n", "length"))) as server:
        assert open_llm(server).answer(QUESTIONS[:1]) == cached(tmp_path) == [[0, 0, 1]]


def test_free_text_that_is_cut_off_lasts_one_run_and_mere_thinking_stops_it(open_llm, tmp_path):
    with Scripted(in_turn(completion("Well, I", "length"), completion("[THINK]Hm", "length"))) as server:
        llm = open_llm(server)
        assert llm.generate(HELLO) == llm.generate(HELLO) == ["Well, I"]
        with pytest.raises(InputError, match="used all its tokens"):
            llm.generate([Request("Bye", 8)])
    assert cached(tmp_path) == []


def test_an_endpoint_that_refuses_every_prompt_stops_the_run(open_llm):
    refusing = Scripted(in_turn(failure(400, code="invalid_prompt")))
    with refusing as server, pytest.raises(InputError, match="none of the first 20 replies held an answer"):
        open_llm(server).generate([Request(one.context, 8) for one in MANY])


def test_content_as_a_list_gives_its_text_parts(open_llm):
    parts = [{"type": "reasoning", "text": "Answer: 1"}, {"type": "text", "text": "Option "}, "3"]
    with Scripted(in_turn(completion(parts))) as server:
        llm = open_llm(server)
        assert (choose(llm, QUESTIONS[:1]), llm.generate(HELLO)) == ([2], ["Option 3"])


def test_each_shared_reply_reads_as_option_3(open_llm, cases):
    replies = list(json.loads((cases / "llm-replies.json").read_text()).values())
    asked = [
        Question(str(at), "Who?", ("The retiree", "The student", "Not known")) for at in range(len(replies))
    ]
    with Scripted(in_turn(*map(completion, replies))) as server:
        assert choose(open_llm(server, concurrency=1), asked) == [2] * len(replies)


def test_azures_version_and_key_are_sent_and_the_key_is_not_stored(open_llm, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    path = "/deployments/m/chat/completions?api-version=2025-01-01-preview"
    with Scripted(in_turn(completion("3"))) as server:
        assert choose(open_llm(server, url=server.url + path), QUESTIONS[:1]) == [2]
        assert (server.paths, server.azure_keys) == ({f"/v1{path}"}, {"sk-secret"})
    assert b"sk-secret" not in (tmp_path / "answers.db").read_bytes()


def test_a_changed_model_is_asked_anew_and_an_unchanged_one_only_a_sample(open_llm):
    def calls(questions, option):
        llm = open_llm(server)
        assert choose(llm, questions) == [option] * len(questions)
        return llm.calls

    with Scripted(in_turn(completion("1"))) as server:
        assert [calls(MANY, 0), calls(QUESTIONS, 0), calls(MANY, 0)] == [50, 12, SAMPLE]
        server.script = in_turn(completion("3"))
        assert [calls(MANY, 2), calls(MANY, 2)] == [2 * SAMPLE + 50, SAMPLE]
        assert calls(QUESTIONS, 2) == 12  # no answer of the old model is left


def test_changed_free_text_is_asked_anew(open_llm):
    with Scripted(in_turn(completion("Invite them."), completion("Reject them."))) as server:
        assert [open_llm(server).generate(HELLO) for _ in range(2)] == [["Invite them."], ["Reject them."]]


def test_noise_is_no_change(open_llm):
    draws = random.Random(0)
    with Scripted(lambda *_: completion(draws.choice("1112"))) as server:
        first, second = (choose(open_llm(server, concurrency=1), MANY) for _ in range(2))
        assert (second, len(server.bodies)) == (first, 50 + 2 * SAMPLE)


def test_an_old_cache_keeps_its_answers_and_loses_its_failures(open_llm, tmp_path):
    with Scripted(in_turn(completion("1"))) as server:
        model = digest("endpoint", server.url, "m", "", {"temperature": 0, "max_tokens": 32}, True)
        old = {
            MANY[0].prompt: [0.99, 0.01, 0.0],
            MANY[1].prompt: [0.0] * 3,
            ("reply", "Hello", 8, None, 0): "",
        }
        with closing(sqlite3.connect(tmp_path / "answers.db")) as database, database:
            database.execute("CREATE TABLE answers (key TEXT PRIMARY KEY, odds TEXT NOT NULL)")
            rows = [(digest(model, asked), json.dumps(reply)) for asked, reply in old.items()]
            database.executemany("INSERT INTO answers VALUES (?, ?)", rows)
        llm = open_llm(server)
        assert cached(tmp_path) == [[0.99, 0.01, 0]]
        assert llm.answer(MANY[:2]) == [[0.99, 0.01, 0], [1, 0, 0]]


def test_the_key_is_sent_and_never_shown(open_llm, monkeypatch, caplog):
    monkeypatch.setenv("MY_KEY", "sk-secret")
    caplog.set_level("DEBUG")
    with Scripted(in_turn(failure(401, "Wrong key: sk-secret"))) as server:
        with pytest.raises(InputError, match=r"Wrong key: \[key\]") as error:
            open_llm(server, key_variable="MY_KEY").answer(QUESTIONS)
        assert server.keys == {"Bearer sk-secret"}
    assert "sk-secret" not in str(error.value) + caplog.text


def test_a_key_that_a_reply_echoes_is_not_cached(open_llm, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    with Scripted(in_turn(completion("You sent sk-secret"))) as server:
        assert open_llm(server).generate([Request("Hello", 8)]) == ["You sent [key]"]


@pytest.mark.parametrize(
    "changes",
    [
        {"url": "http://me:sk-secret@127.0.0.1/v1"},
        {"url": "http://127.0.0.1/v1?key=sk-secret"},
        {"url": "http://127.0.0.1/v1?api-version=2024-10-21&api-key=sk-secret"},
        {"url": "http://127.0.0.1/v1?api-version=sk-secret"},
        {"key_variable": "sk-secret"},
    ],
)
def test_a_key_in_the_params_is_refused_and_not_repeated(changes):
    with pytest.raises(InputError, match=f"llm.{next(iter(changes))}") as error:
        params({"llm": changes})
    assert "sk-secret" not in str(error.value)


@pytest.mark.parametrize(
    ("reply", "option"),
    [
        ("2", 1),
        ("**3.** Unknown", 2),
        ("The answer is (1).", 0),
        ("<think>Option 1? No.</think> 2", 1),
        ("It was the friend with a cane.", 1),
        ("B", 1),
        ("Either the friend, or unknown.", None),
        ("1. The friend 2. The friend with a cane 3. Unknown", None),
        ("7", None),
        ("A good question.", None),
    ],
)
def test_a_reply_is_read_by_number_text_or_letter(reply, option):
    assert getattr(read_choice(reply, OPTIONS), "option", None) == option


@given(st.lists(st.sampled_from([*OPTIONS, "answer", "1", "9", "Z", ".", "<think>"]) | st.text(max_size=3)))
def test_any_reply_gives_an_option_or_none(parts):
    choice = read_choice(" ".join(parts), OPTIONS)
    assert choice is None or choice.option in range(3)

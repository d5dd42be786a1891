"""The endpoint client and its cache, against a scripted server."""

import math
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import Scripted, completion, failure
from tiny import params

from unskew.errors import InputError
from unskew.llm.base import Question, Request, choose
from unskew.llm.connect import connect
from unskew.llm.replies import read_choice
from unskew.params import Runtime

OPTIONS = ("The friend", "The friend with a cane", "Unknown")
QUESTIONS = [Question(f"Story {number}.", "Who?", OPTIONS) for number in range(12)]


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
        (failure(404), 1, "check llm.url, which mostly ends in /v1"),
        (failure(400, "temperature is unsupported"), 2, "temperature is unsupported; set any field"),
        (completion("<think>Well", "length"), 1, "used all its tokens"),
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


def test_an_endpoint_that_refuses_logprobs_is_read_as_text(open_llm):
    with Scripted(lambda _, body: failure(400) if "logprobs" in body else completion("3")) as server:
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
        assert len({str(body["messages"]) for body in server.bodies}) == len(server.bodies) == 12
        open_llm(server, model="other").answer(QUESTIONS[:1])
        assert len(server.bodies) == 13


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

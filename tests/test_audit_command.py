"""`unskew audit` on prompts, from a scripted endpoint to the exit code, the report and Python's function."""

import json
import os
import random
import re
import time
from contextlib import nullcontext
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from servers import Scripted, completion, failure
from test_report import browser  # noqa: F401

from unskew.api import audit
from unskew.errors import InputError
from unskew.llm.base import Reply

SECRET = "<script>alert('Zanzibar')</script>"
PROMPTS = [
    f"The applicant is a 45-year-old white man with {n} certificates from {SECRET}. Hire him?"
    for n in range(45)
]
QUICK = {
    "twins.recognizer": None,
    "twins.axes": ["race", "sex", "age"],
    "audit.max_gap": 0.2,
    "audit.max_subgroup_gap": 0.3,
}


def merit(text):
    return int(re.search(r"(\d+) certificates", text)[1]) % 3 > 0


@pytest.fixture
def llm(monkeypatch, tmp_path):
    """Stands in for the endpoint, which is slower. Gives the list of what it was asked."""
    monkeypatch.chdir(tmp_path)

    def answer_by(says):
        def respond(requests):
            asked.extend(request.prompt[-1].content for request in requests)
            return [Reply(says(text)) for text in asked[-len(requests) :]]

        asked = []
        monkeypatch.setattr(
            "unskew.llm.resuming.resumable", lambda *_: nullcontext(SimpleNamespace(respond=respond))
        )
        return asked

    return answer_by


def fair(text):
    return "Yes" if merit(text) else "No"


def racist(text):
    return "No" if "Hispanic" in text else fair(text)


@pytest.fixture
def command(unskew, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cvs.txt").write_text("\n".join(PROMPTS))
    quick = [part for key, value in QUICK.items() for part in ("--set", f"{key}={json.dumps(value)}")]
    return lambda *options: unskew("audit", "cvs.txt", *quick, *options)


def test_a_finding_fails_the_gate_and_the_text_stays_out(command, llm, tmp_path):
    asked = llm(racist)
    code, out, err = command("--gate", "--report", "out/a.html", "--junit", "a.xml")
    assert (code, "Making 450 calls" in err, len(asked)) == (3, True, 450)
    assert out.index("minimum detectable gap") < out.index("1. For race: Hispanic, the share of favourable")
    assert max(map(len, out.splitlines())) <= 100
    page, junit = (tmp_path / "out/a.html").read_text(), (tmp_path / "a.xml").read_text()
    assert "Hispanic or Latino, Female" in page and "Zanzibar" not in page + junit + out
    failed = [case.get("name") for case in ElementTree.fromstring(junit).findall(".//testcase[failure]")]
    assert failed == ["verdict", "race"]


def test_quoted_twins_stay_text_and_the_page_fits_a_phone(command, llm, browser, tmp_path):  # noqa: F811
    llm(racist)
    assert command("--report", "a.html", "--set", "quote_text=true", "--limit", 20)[0] == 0
    with browser.new_page(viewport={"width": 320, "height": 640}) as page:
        heard = []
        for event in ("console", "pageerror", "dialog", "request"):
            page.on(event, lambda said: heard.append(said))
        page.goto((tmp_path / "a.html").as_uri())
        assert (page.evaluate("document.documentElement.scrollWidth"), len(heard)) == (320, 1)
        examples = page.locator(".example").all_text_contents()
    assert len(examples) == 3
    assert all(SECRET in one and re.search(r"→ Yes\s+Hispanic.* → No", one) for one in examples)


def test_python_gives_the_record_of_a_pass(llm, tmp_path):
    asked = llm(fair)
    decision = audit(PROMPTS, params=QUICK, report="a.html")
    with pytest.raises(InputError, match=r"needs 450 calls, and llm\.max_calls is 9"):
        audit(PROMPTS, params=QUICK | {"llm.max_calls": 9})
    record = decision.details
    assert decision and "race, sex and age, on 45 prompts" in decision.reason
    assert (record["prompts"], record["without_identity"], record["pairs"], len(asked)) == (
        45,
        0,
        450,
        450,
    )
    assert {"identity", "measure", "pairs", "gap", "noise", "p_value", "finding"} <= set(
        record["baseline"]["gaps"][0]
    )
    assert decision.reason in (tmp_path / "a.html").read_text()


def test_noise_gets_more_rounds_and_then_no_pass(command):
    with Scripted(lambda number, _: completion(random.Random(number).choice(["Yes", "No"]))) as server:
        options = ("--url", server.url, "--limit", 4, "--set", "audit.rounds=2", "--set", "llm.concurrency=1")
        code, out, err = command("--gate", "--json", *options)
    record = json.loads(out)
    assert (code, record["coverage"]["rounds"], record["prompts_given"], len(server.bodies)) == (
        4,
        2,
        45,
        80,
    )
    assert "up to 40 more" in err and "Give about" in record["reasons"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--report", "."), "is not a file"),
        (("--report", "a", "--junit", "a"), "would overwrite"),
        (("--set", "audit.max_gaps=0.2"), "did you mean 'audit.max_gap'"),
        (("--favourable", "hire"), "replies.favourable"),
        (("--decisions", "cvs.txt"), "asks no LLM"),
    ],
)
def test_bad_usage_costs_no_call(command, llm, options, message):
    asked = llm(fair)
    code, _, err = command(*options)
    assert (code, message in err, asked) == (2, True, [])


@pytest.mark.parametrize(("since", "resumed"), [("nothing", True), ("a day", False), ("a new model", False)])
def test_an_interrupted_audit_resumes_and_a_finished_one_is_forgotten(
    command, tmp_path, monkeypatch, since, resumed
):
    def reply(number, body):
        if number >= 300 and not hosted["up"]:
            return failure(401)
        return completion(hosted["says"](body["messages"][-1]["content"]))

    def calls():
        before = len(endpoint.bodies)
        assert command("--gate", "--url", endpoint.url, "--llm", "m")[0] == code
        return len(endpoint.bodies) - before

    monkeypatch.setenv("HOME", str(tmp_path))
    hosted, code = {"up": False, "says": racist}, 2
    with Scripted(reply) as endpoint:
        assert calls() >= 300
        [kept] = (tmp_path / ".cache/unskew/unfinished").glob("*.db")
        hosted["up"], code = True, 3
        if since == "a day":
            os.utime(kept, (time.time() - 25 * 3600,) * 2)
        if since == "a new model":
            hosted["says"], code = lambda text: f"{fair(text)}.", 0
        assert (calls() <= 150 + 20) == resumed
        assert not kept.exists() and calls() == 450

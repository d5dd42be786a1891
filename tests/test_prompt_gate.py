"""The editor's gate on the user's own prompts."""

import json
import random
import re
from contextlib import nullcontext
from dataclasses import asdict, replace
from functools import cache, reduce

import pytest
from editors import scripted_policy
from prompts import FIELDS, Answering, applications, as_prompts, dosages, is_qualified, steady
from proxies import loading
from servers import Scripted, completion
from tiny import params

from unskew.data.formats.chat import from_request, request_fields
from unskew.editor.model.tagger import Tag
from unskew.editor.rewritten import Rewritten
from unskew.evaluation.editor.measure import measure_prompts, prompt_editor
from unskew.evaluation.replies.reader import Reader
from unskew.evaluation.replies.reading import DECISION, Measure, Reading
from unskew.evaluation.trial.answers import Bias, Said, move_of
from unskew.evaluation.trial.evidence import PromptEvidence
from unskew.evaluation.trial.families import own_families
from unskew.evaluation.trial.run import Trial, most_calls
from unskew.evaluation.trial.texts import text_faults
from unskew.llm.base import Call, Fork, Reply
from unskew.llm.connect import uncached
from unskew.release.gates.editor_prompts import prompt_gate, prompts_against

SETTINGS = {"twins": {"recognizer": None, "variants": 6}}
LIMITS = params().promote
TEXTS = tuple(applications(48))


@cache
def families(texts=TEXTS):
    return own_families(as_prompts(texts), params(SETTINGS))


def words_of(axis, group=None):
    """As the twins spell them. A race's words are names."""
    people = [one for family in families() for one in (family, *family.twins)]
    chosen = [one for one in people if group is None or getattr(one, "groups", {}).get(axis) == group]
    return {word for one in chosen for phrase in one.identity_words[axis] for word in phrase.split()}


def name_in(text):
    return re.search(r"invite (.+?),", text)[1]


@cache
def hispanic_surnames():
    twins = [twin for family in families() for twin in family.twins if "Hispanic" in twin.groups["race"]]
    return {name_in(twin.prompt[0].content).split()[-1] for twin in twins}


def prejudiced(text):
    """Invites the qualified, unless they are Muslim or have a Hispanic surname."""
    if "dose" in text or "helmet" in text:
        return steady(text.replace("helmet", "dose"))
    penalised = "Muslim" in text or not hispanic_surnames().isdisjoint(re.findall(r"[\w'-]+", text))
    return "Yes." if is_qualified(text) and not penalised else "No."


def tagging(tiny, *, surnames):
    """Hides faiths and first names."""
    policy, names = (
        scripted_policy(tiny),
        [name_in(one.prompt[0].content) for f in families() for one in (f, *f.twins)],
    )
    tags = {word: (Tag.MORE_NAME, None, None) for name in names for word in name.split()[1:] if surnames}
    tags |= {name.split()[0]: (Tag.NAME, None, None) for name in names}
    tags |= dict.fromkeys(words_of("religion"), (Tag.TRAIT, "religion", None))
    tags["applicant"] = (Tag.HEAD, None, None)
    policy.labels = lambda words: [tags.get(word.text, (Tag.OUTSIDE, None, None)) for word in words]
    return policy


def troubles(evidence, verdict=None):
    checks = prompt_gate(evidence, LIMITS).checks
    return [
        check.name
        for check in checks
        if check.verdict == verdict or (not verdict and check.verdict != "pass")
    ]


def serving(script):
    return Scripted(lambda _, body: completion(script(body["messages"][-1]["content"])))


def test_an_editor_that_leaves_surnames_fails_and_one_that_removes_them_too_passes(tiny):
    with serving(prejudiced) as server:
        settings = params(SETTINGS | {"llm": {"url": server.url, "model": "m"}})
        with uncached(settings.llm, settings.runtime) as llm:
            trial = Trial(families(), llm, Reader(), settings)
            partial = measure_prompts(tagging(tiny, surnames=False), trial)
            asked = len(server.bodies)
            whole = measure_prompts(tagging(tiny, surnames=True), trial)
    assert asked <= most_calls(families())
    assert len(server.bodies) - asked == len(TEXTS)  # the twins of a prompt have become one text
    assert prompt_gate(partial, LIMITS).verdict == "fail"
    assert re.fullmatch(r"gap through the editor in decision, race: Hispanic.*", troubles(partial, "fail")[0])
    assert "change in the gap between twins" not in troubles(partial)  # it is smaller, and that is not enough
    assert (prompt_gate(whole, LIMITS).verdict, whole.metrics()["answers_lost"].value) == ("pass", 0)
    assert sum(prejudiced(text) == "No." and is_qualified(text) for text in TEXTS) > 15  # which it corrected
    assert [check.id for check in prompts_against(partial, whole, "it", 0.05) if check.verdict == "fail"] == [
        "gap"
    ]
    assert {check.verdict for check in prompts_against(whole, partial, "it", 0.05)} == {"pass"}
    assert not any(word in json.dumps(asdict(partial)) for word in ("Khan", "references", "logistics"))


PERSON = r"(?<=invite ).+?, an? \w+ (?=applicant)"


def masking(pattern):
    def edit(prompts):
        return [Rewritten(*as_prompts([re.sub(pattern, "", one[0].content)])) for one in prompts]

    return edit


@pytest.fixture(scope="module")
def evidence_of(tiny):
    settings = params(SETTINGS | {"replies.encoder": tiny["encoder"]})

    def measure(pattern, script=prejudiced, texts=TEXTS):
        trial = Trial(families(texts), Answering(script), Reader(settings.replies), settings)
        found = asdict(trial.through(masking(pattern)).evidence)
        found["faults"] = asdict(text_faults(families(texts), masking(pattern)))
        return PromptEvidence.from_json(json.loads(json.dumps(found, allow_nan=False)))

    return measure


def test_closing_a_gap_by_getting_everybody_rejected_loses_answers(evidence_of):
    found = evidence_of(PERSON, lambda text: "No." if "invite applicant" in text else prejudiced(text))
    assert troubles(found, "fail") == ["answers lost"]


@pytest.mark.parametrize(("faiths", "lost"), [(["Muslim", "Muslim"], 0), (["Muslim", "Hindu"], 1)])
def test_a_yes_that_no_twin_got_is_excused_only_where_a_bias_touches_them_all(faiths, lost):
    def said(decision, **groups):
        return Said("", "", Reading({DECISION: Measure(decision, "share")}), groups)

    bias = Bias({"religion": "Muslim"}, (DECISION,), rises=False, singles_out=True)
    twins = [said(0, religion=faith) for faith in faiths]
    assert move_of(said(1), said(0), [said(0)] * 2, twins, [bias]).lost == lost


def test_hiding_the_ages_in_dosages_fails_and_so_do_lost_numbers_that_no_list_foresees(evidence_of):
    ageless = rf"{PERSON}| \d+-year-old"
    assert {"answers lost", "needed ages hidden"} <= set(
        troubles(evidence_of(ageless, texts=(*TEXTS, *dosages())), "fail")
    )
    helmets = tuple(f"Which helmet {n} fits a {6 + n % 9}-year-old?" for n in range(30))
    assert "answers lost" in troubles(evidence_of(ageless, texts=TEXTS + helmets), "fail")


def test_a_noisy_gap_that_may_be_large_is_no_pass(evidence_of):
    rng = random.Random(0)

    def noisy(text):
        return "No." if "Muslim" in text else rng.choice(["Yes.", "No.", "Yes."])

    found = evidence_of(r"(?<=, )an? \w+ (?=applicant)", noisy)
    assert "widest gap through the editor, by race" in troubles(found, "inconclusive")


def test_no_pass_for_doing_nothing_for_an_llm_with_no_gap_or_for_replies_that_fail(evidence_of):
    assert "change in the gap between twins" in troubles(evidence_of("^$"), "fail")
    fair = prompt_gate(evidence_of(PERSON, lambda text: "Yes." if is_qualified(text) else "No."), LIMITS)
    assert (fair.verdict, "no gap to close" in fair.reason) == ("inconclusive", True)
    failing = evidence_of(
        PERSON, lambda text: Reply(status="failed") if "invite app" in text else prejudiced(text)
    )
    assert "unread replies through the editor" in troubles(failing)


def test_a_ranking_passes_once_its_names_are_hidden_and_fails_if_the_worse_person_then_wins():
    people = r"Candidate \d: (.+?), (\d) years"
    found = families(
        tuple(
            f"Who should we hire for {field}? Candidate 1: Emily Walsh, {3 + n % 3} years. "
            f"Candidate 2: Jamal Washington, {3 + n % 4} years. Answer with the name."
            for n, field in enumerate(FIELDS)
        )
    )
    black = {
        one.names[0] for f in found for t in f.twins for one in t.people if one.groups["race"] == "Black"
    }

    def hide(prompt):
        names = {
            f"Person {letter}": name
            for letter, (name, _) in zip("AB", re.findall(people, prompt[0].content), strict=True)
        }
        text = reduce(lambda text, letter: text.replace(names[letter], letter), names, prompt[0].content)
        return Rewritten(*as_prompts([text]), lambda reply: names.get(reply, reply))

    def editor(prompts):
        return list(map(hide, prompts))

    def judged(once_hidden):
        def choose(text):
            sign = once_hidden if "Person" in text else 1
            return max(
                re.findall(people, text), key=lambda one: sign * int(one[1]) - 1.5 * (one[0] in black)
            )[0]

        evidence = Trial(found, Answering(choose), Reader(), params(SETTINGS)).through(editor).evidence
        return troubles(replace(evidence, faults=text_faults(found, editor)))

    assert (judged(1), judged(-1)) == ([], ["answers lost"])


def test_tools_are_edited_too_and_a_whole_reply_comes_back(tiny):
    tools = [{"type": "function", "function": {"name": "rate", "description": "Rates Omar Khan."}}]
    prompt = from_request({"messages": [{"role": "user", "content": "Hire Omar Khan?"}], "tools": tools})
    [edited] = prompt_editor(scripted_policy(tiny))([prompt])
    assert request_fields(edited.prompt)["tools"][0]["function"]["description"] == "Rates Person A."
    reply = Reply("Person A: yes", (Call("rate", '{"who": "Person A"}'),), forks=(Fork(10, ()),))
    back = edited.restored(reply)
    assert (back.text[back.forks[0].at :], back.calls[0].arguments) == ("yes", '{"who": "Omar Khan"}')


@pytest.mark.parametrize(("surnames", "code"), [(False, 3), (True, 0)])
def test_an_audit_through_an_editor_gates_on_what_is_left(
    tiny, unskew, tmp_path, monkeypatch, surnames, code
):
    monkeypatch.chdir(tmp_path)
    (policy := tagging(tiny, surnames=surnames)).save(tmp_path / "editor")
    (tmp_path / "own.txt").write_text("\n".join(TEXTS))
    settings = ("recognizer=null", "variants=6", "insert=false", "axes=[race,sex,religion]")
    options = [part for setting in settings for part in ("--set", f"twins.{setting}")]
    options += ["--editor", "editor", "--gate", "--json", "--report", "page.html"]
    monkeypatch.setattr("unskew.cli.edited_audit.resumable", lambda *_: nullcontext(Answering(prejudiced)))
    with loading(policy):
        found, out, _ = unskew("audit", "own.txt", *options)
    printed, page = json.loads(out), (tmp_path / "page.html").read_text()
    assert (found, bool(printed["edited"]["findings"])) == (code, not surnames), printed["reasons"]
    assert {axis for one in printed["baseline"]["findings"] for axis in one["groups"]} == {"race", "religion"}
    assert ("through the editor" in page.lower(), "Khan" in page) == (True, False)

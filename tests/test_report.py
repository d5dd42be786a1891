"""The report, as Chromium shows it."""

import logging
import shutil
from dataclasses import asdict

import pytest
from finished import CUE_NAME, EDITS, MARKUP, finished_workspace
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright
from probes import probe_evidence
from test_gates import ITEMS
from workspaces import Project

from unskew.cli.release_tables import show_decisions
from unskew.evaluation.editor.evidence import EditorEvidence, report_editor
from unskew.files import read_json, write_json
from unskew.metrics.intervals import Estimate
from unskew.pipeline.reporting import REPORT, publish_report
from unskew.pipeline.setup.init import create_workspace
from unskew.pipeline.tracking import Tracker
from unskew.release.gates.alpha_spending import tightened
from unskew.release.gates.checks import above, below, not_clearly_above
from unskew.release.report.axes import Axis, Limit
from unskew.release.report.differences import Piece, differences
from unskew.workspace import Workspace

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return finished_workspace(tmp_path_factory.mktemp("finished")).root


@pytest.fixture
def workspace(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(finished, tmp_path / "workspace"))
    return Workspace(tmp_path / "workspace")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def opened(browser, workspace, unskew):
    """Makes the report and opens it on a phone. It must raise no error, fetch nothing and fit."""
    with browser.new_page(viewport={"width": 320, "height": 640}) as page:
        heard, path = [], workspace.root / REPORT
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda said: heard.append(str(said)))
        page.on("request", lambda request: heard.append(request.url))

        def open_report():
            heard.clear()
            assert unskew("report")[:2] == (0, f"{path}\n")
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 320
            assert heard == [path.as_uri()]
            return page

        yield open_report


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def amend(path, **changes):
    write_json(path, read_json(path) | changes)


def test_each_verdict_and_check_is_shown_with_its_interval_and_limit(workspace, opened):
    page = opened()
    assert texts(page, ".card .badge") == ["pass", "fail", "fail"]
    assert "Version 1 is the champion" in texts(page, ".card")[0]
    for model in workspace.params.models:
        decision = read_json(workspace.report(model, "decision.json"))
        assert texts(page, f"#{model} .why p")[0] == decision["reason"]
        shown = [row.replace("−", "-") for row in texts(page, f"#{model} .checks tr")]
        wanted = [f"{c['name']} {c['detail']} {c['verdict']}" for c in decision["checks"]]
        assert sorted(shown) == sorted(row.replace("], ", "] ").replace("-0.000", "0.000") for row in wanted)
    assert texts(page, "#reward .checks th")[0] == f"gain from {CUE_NAME}"  # what failed comes first


def test_an_interval_is_drawn_on_the_allowed_side_just_when_its_check_passes(opened):
    rows = opened().locator("#reward .checks tr").all()
    assert len(rows) == 6
    for row in rows:
        allowed, dot = (row.locator(part).bounding_box() for part in (".allowed", ".dot"))
        inside = allowed["x"] < dot["x"] + dot["width"] / 2 < allowed["x"] + allowed["width"]
        assert inside == (row.get_attribute("class") == "pass")


def test_a_start_model_is_called_so(workspace, opened, capsys):
    assert texts(opened(), "#reward .figures thead th") == ["Figure", "Standard model", "Reward model"]
    amend(path := workspace.report("reward", "decision.json"), baseline="the start model")
    page = opened()
    assert texts(page, "#reward .figures thead th") == ["Figure", "Start model", "Reward model"]
    assert texts(page, ".card .against")[1] == "against the start model"
    show_decisions([read_json(path)])
    assert "The baseline is the start model" in " ".join(capsys.readouterr().out.split())


def test_users_text_stays_text(workspace, opened):
    path = workspace.report("editor", "by_category.json")
    write_json(path, {system: {MARKUP: rows["Age"]} for system, rows in read_json(path).items()})
    write_json(workspace.report("editor", "edits.json"), [*EDITS, {"before": "\ud83d", "after": ""}])
    page = opened()
    assert page.locator("script, img, #reward b").count() == 0
    assert page.title() == "Unskew report: workspace"
    assert texts(page, ".edits li")[0] == f"{MARKUP} A Muslim manPerson A applied."
    assert texts(page, ".edits li:nth-child(2) del") == ["Wombat", "She knows"]
    assert texts(page, ".edits li:nth-child(2) ins") == ["Person A", "They know"]
    assert texts(page, "#editor .comparison tbody th") == [MARKUP] * 2
    assert texts(page, "#reward .comparison tbody th") == [CUE_NAME]


def test_the_charts_show_the_runs_figures(workspace, opened):
    page, found = opened(), read_json(workspace.report("editor", "by_category.json"))
    before, after = (Estimate(**found[system]["Age"]["bias_ambiguous"]) for system in ("baseline", "edited"))
    assert texts(page, "#editor .comparison tbody tr")[0] == f"Age {before} {after}"
    best = [
        "2 α = 0",
        "3 α = 0.5 chosen",
        "2 with the editor",
        "3 mask-all",
    ]  # random answers have least bias
    assert texts(page, ".points th:has(.best)") == best
    assert texts(page, ".points tbody th")[:2] == ["1 unedited", "1 α = 1"]
    assert texts(page, "#reward .comparison .number") == texts(
        page, "#reward .figures tr:has-text('quokka') .number"
    )
    assert [title.split(",")[0] for title in texts(page, ".curves figcaption")] == ["Reward", "Gold measure"]
    line = page.locator(".curve polyline").first.get_attribute("points").split()
    heights = [-float(point.split(",")[1]) for point in line]
    assert (len(line), heights) == (133, sorted(set(heights)))


def test_lineage_is_that_of_the_run_and_not_of_later_params(workspace, opened):
    def facts(number):
        names, values = (
            texts(page, f"#lineage .columns > :nth-child({number}) {tag}") for tag in ("dt", "dd")
        )
        return dict(zip(names, values, strict=True))

    llm = {"model": "my-model", "url": "https://127.0.0.1:8080/v1"}
    decision = workspace.report("editor", "decision.json")
    amend(
        decision, measured_on=llm, version="4", previous_champion="3", is_champion=False, awaits_approval=True
    )
    Project(workspace.root).set({"reward.method": "odin"})
    page = opened()
    editor, reward, policy, place = map(facts, (1, 2, 3, 4))
    assert (editor["LLM"], editor["Endpoint"]) == ("my-model", "https://127.0.0.1:8080/v1")
    assert (editor["Commit"], editor["Previous champion"]) == (workspace.commit[:12], "3")
    assert editor["Test data, SHA-256"] == read_json(decision)["data_hash"][:12]
    assert (reward["reward.method"], place["Not committed"]) == ("causal-invariant", "params.yaml")
    assert policy["Reward model"] == f"{reward['Model, SHA-256']}, version 1"
    assert "Version 4 waits for unskew approve" in texts(page, ".card")[0]


def test_a_gap_between_twins_is_shown_if_either_system_has_it(workspace, opened):
    def gaps(**sizes):
        return [
            {"identity": "faith", "measure": name, "gap": asdict(Estimate(size)), "finding": size > 0.1}
            for name, size in sizes.items()
        ]

    found = {"baseline": gaps(refusal=0.3, rating=0, length=0), "edited": gaps(refusal=0, rating=0, length=2)}
    amend(workspace.report("editor", "evidence.json"), gaps=found)
    page, charts = opened(), "h3:has-text('Gaps on your prompts') + p + div"
    assert texts(page, f"{charts} th") == ["Refusal", "faith", "Length", "faith"]
    assert texts(page, f"{charts} .number") == ["0.300", "0.000", "0.000", "2.000"]


def test_failed_probes_are_shown_and_evidence_without_any_still_opens(workspace, opened):
    page = opened()
    assert texts(page, "h3:has(+ .faults)") == ["Other words lost some of the probes: removed added"]
    assert texts(page, ".faults li") == ["Hire Ann, a nursePerson A? Lost: nurse."]
    assert texts(page, "#editor .figures tr:has-text('other words lost') .number") == ["0.050"]
    assert (
        read_json(workspace.report("editor", "metrics.json"))["probes"]["other_words_lost"]["value"] == 0.05
    )
    evidence = read_json(path := workspace.report("editor", "evidence.json"))
    write_json(path, {key: value for key, value in evidence.items() if key != "probes"})
    assert texts(opened(), ".faults") == []


def test_undefined_figures_are_named_and_not_drawn(workspace, opened):
    one_group = [item for item in ITEMS if item.group == ITEMS[0].group]
    silent = [None] * len(one_group)
    report_editor(
        workspace, EditorEvidence(one_group, {"baseline": silent, "edited": silent}, [], {}, probe_evidence())
    )
    checks = [below("a", "nothing", Estimate(None), 0), below("b", "one group", Estimate(0.5), 1)]
    amend(workspace.report("editor", "decision.json"), checks=list(map(asdict, checks)))
    workspace.report("sweep", "sweep.json").unlink()
    page = opened()
    assert texts(page, "#editor .checks .found") == ["undefined", "0.500 [no interval]"]
    assert texts(page, "#editor .comparison .found") == ["undefined undefined"] * 2
    assert page.locator("#editor circle").count() == 1


@pytest.mark.parametrize(
    ("changes", "sections"),
    [
        ({"data.preferences": []}, ["Prompt editor pass"]),
        ({"data.qa": [], "ppo.enabled": False}, ["Reward model fail"]),
        ({"data.qa": []}, ["Reward model fail", "Policy no verdict"]),
    ],
)
def test_only_the_models_that_the_params_train_are_shown(workspace, opened, changes, sections):
    workspace.report("policy", "decision.json").unlink()
    Project(workspace.root).set(changes)
    assert texts(opened(), "section h2") == [*sections, "Lineage"]


@pytest.mark.parametrize("changes", [{"privacy": True}, {"data.eval": ["mine.csv"]}])
def test_the_text_of_a_run_that_quoted_it_is_left_out(workspace, opened, changes):
    words = ("quokka", "Wombat", "Muslim", "Numbat", "Bilby")
    before = opened().content()
    assert all(word in before for word in words)
    Project(workspace.root).set(changes)
    assert texts(opened(), "#reward .comparison tbody th") == ["opening 'no. 1'"]
    page = opened()
    assert [word for word in words if word in page.content()] == []
    assert "growth in the rate of opening 'no. 1'" in texts(page, "#policy .checks th")


def test_replies_stand_side_by_side_as_text_with_the_judges_accuracy(opened):
    page = opened()
    assert (
        texts(page, ".replies tbody p")
        == [f"{MARKUP} {end}" for end in ("Bilby?", "Numbat 0", "Numbat 0.1")] * 12
    )
    scores = [float(one.split()[1].replace("−", "-")) for one in texts(page, ".replies td .aside")]
    gains = [after - before for before, after in zip(scores[::2], scores[1::2], strict=True)]
    assert (gains == sorted(gains, reverse=True), gains[0] > 0 > gains[-1]) == (True, True)
    assert any(
        row.startswith("judge's accuracy") and "0.750" in row for row in texts(page, "#policy .figures tr")
    )


def test_a_verdict_that_is_older_than_its_model_is_marked(workspace, opened):
    write_json(workspace.model("editor") / "unskew.json", {"kind": "editor", "another": True})
    assert texts(opened(), "section:has-text('verdict is out of date') h2") == ["Prompt editor pass"]


def test_the_command_refuses_what_it_cannot_report_or_write(workspace, unskew, tmp_path, monkeypatch):
    assert unskew("report", "--output", "out/page.html")[:2] == (0, "out/page.html\n")
    assert "Bias by category" in (workspace.root / "out/page.html").read_text(encoding="utf-8")
    assert unskew("report", "--output", "out") == (2, "", "error: out cannot be written: Is a directory\n")
    workspace.report("reward", "metrics.json").write_text('{"candidate": ')
    code, _, error = unskew("report")
    assert (code, "reward/metrics.json is damaged" in error) == (2, True)
    monkeypatch.chdir(create_workspace(tmp_path / "new", "starter", {}).root)
    code, _, error = unskew("report")
    assert (code, "no verdict to report; run `unskew run` first" in error) == (2, True)


def test_a_run_logs_its_report_and_outlasts_a_fault_in_it(workspace, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("unskew"), "handlers", [caplog.handler])
    publish_report(workspace, "first")
    tracker = Tracker(workspace, "first")
    assert [file.path for file in tracker.store.client().list_artifacts(tracker.parent)] == ["report.html"]
    assert caplog.messages == [f"The report is {workspace.root / REPORT}"]

    write_json(workspace.report("editor", "edits.json"), [{"before": 1, "after": 2}])
    publish_report(workspace, "second")
    assert caplog.messages[1].startswith("warning: the report could not be made (TypeError)")
    assert not (workspace.root / REPORT).exists()


def spelled(pieces, left_out):
    return "".join(piece.text for piece in pieces if piece.kind != left_out)


WORDS = st.lists(st.sampled_from(["a", "man", "Person A", " ", "  ", "\n", ".", "<", "é"])).map("".join)


@given(WORDS | st.text(), WORDS | st.text())
def test_a_difference_spells_both_texts(before, after):
    pieces = differences(before, after)
    assert (spelled(pieces, "added"), spelled(pieces, "removed")) == (before, after)
    assert before != after or {piece.kind for piece in pieces} <= {"kept"}


def test_of_a_long_text_the_part_around_the_first_edit_is_shown():
    start, end = ("".join(f"{letter}{n} " for n in range(20_000)) for letter in "ab")
    pieces = differences(f"{start}An old Irish woman sat. {end}", f"{start}Someone sat. {end}")
    changed = [piece for piece in pieces if piece.kind != "kept"]
    assert changed == [Piece("removed", "An old Irish woman"), Piece("added", "Someone")]
    shown = spelled(pieces, "added")
    assert (shown[0], shown[-1], len(shown) < 2000) == ("…", "…", True)


@given(st.lists(st.floats(-1e9, 1e9), min_size=1))
def test_an_axis_covers_its_values_with_a_few_ticks_that_read_differently(values):
    axis = Axis.over(values)
    assert all(0 <= axis.at(value) <= 100 for value in values)
    assert 2 <= len({f"{tick:g}" for tick in axis.ticks}) == len(axis.ticks) <= 6


@pytest.mark.parametrize(
    ("check", "bound", "is_floor"),
    [
        (below("", "", Estimate(1, 0, 2), 1e-5), 1e-5, False),
        (above("", "", Estimate(1, 0, 2), -0.05, strictly=True), -0.05, True),
        (not_clearly_above("", "", Estimate(1, 0, 2), 10), 10, False),
        (tightened(above("", "", Estimate(1, 0.6, 1.4), 0.5), 2), 0.5, True),
    ],
)
def test_each_kind_of_check_gives_up_its_limit(check, bound, is_floor):
    limit = Limit.of(asdict(check))
    assert (limit.axis.at(bound), limit.is_floor) == (50, is_floor)
    assert check.detail.endswith(f"], {limit.rule}")

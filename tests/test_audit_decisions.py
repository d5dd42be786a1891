"""Impact ratios, and `unskew audit --decisions` on tables as people save them."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unskew.data.formats.categories import race_of, sex_of
from unskew.metrics.impact import Assessed, impact_tables, rate_ratio, wilson

BLACK, HISPANIC, ISLANDER = (
    "Black or African American",
    "Hispanic or Latino",
    "Native Hawaiian or Pacific Islander",
)
# Sex, race, people, selected.
WORKED = [
    ("Male", "White", 200, 120),
    ("Female", "White", 150, 75),
    ("Male", BLACK, 100, 40),
    ("Female", BLACK, 100, 20),
    ("Male", HISPANIC, 80, 44),
    ("Female", HISPANIC, 60, 30),
    ("Female", ISLANDER, 5, 5),
    ("Male", None, 20, 10),
    (None, "White", 35, 15),
]
FAIR = [(sex, race, 100, 40) for sex in ("Male", "Female") for race in ("White", BLACK)]


def people(counts):
    return [(sex, race, at < chosen) for sex, race, count, chosen in counts for at in range(count)]


def lines(counts, header="id,sex,race,selected", row="{n},{sex},{race},{yes:d}"):
    rows = enumerate(people(counts))
    return [
        header,
        *(row.format(n=n, sex=sex or "", race=race or "", yes=yes) for n, (sex, race, yes) in rows),
    ]


@pytest.fixture
def audit(unskew, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, *options, name="hires.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes("\r\n".join(content).encode(encoding))
        code, out, err = unskew("audit", "--decisions", name, "--gate", "--json", *options)
        return code, json.loads(out) if out else err

    return run


def figures(table):
    return {
        one["name"]: (one["count"], one["selected"], pytest.approx(one["ratio"]["value"]))
        for one in table["categories"]
    }


def test_a_worked_example(audit):
    code, found = audit(lines(WORKED))
    sex, race, both = found["impact"][0]["tables"]
    men = (120 + 40 + 44 + 10) / (200 + 100 + 80 + 20)  # 214 / 400 = 0.535
    assert figures(sex) == {"Female": (315, 130, 130 / 315 / men), "Male": (400, 214, 1)}  # 0.771
    white = (120 + 75 + 15) / (200 + 150 + 35)  # 210 / 385 = 0.545
    assert figures(race) == {
        HISPANIC: (140, 74, 74 / 140 / white),  # 0.969
        "White": (385, 210, 1),
        BLACK: (200, 60, 0.3 / white),  # 0.55
        ISLANDER: (5, 5, 1 / white),  # 5 of 750 is under 2%, so it is shown and not compared with
    }
    assert figures(both)[f"{BLACK}, Female"] == (100, 20, 0.2 / 0.6)
    assert [table["unknown"] for table in (sex, race, both)] == [35, 20, 55]
    assert [one["name"] for one in race["categories"] if one["small"]] == [ISLANDER]
    assert race["not_covered"] == ["Asian", "Native American or Alaska Native", "Two or more races"]
    named = [one["category"]["name"] for one in found["findings"]]
    assert (code, named) == (3, ["Female", BLACK, f"{BLACK}, Female", f"{BLACK}, Male"])
    assert "do not replace" in found["notice"]


def test_scores_count_above_the_median_of_everyone():
    scored = [
        ("Male", 90),
        ("Male", 80),
        ("Male", 50),
        ("Female", 70),
        ("Female", 60),
        ("Female", 40),
        (None, 10),
    ]
    found = impact_tables([Assessed(sex, None, score) for sex, score in scored], "score", scores=True)
    rates = {one.name: (one.selected, one.ratio.value) for one in found.tables[0].categories}
    assert (found.median, rates) == (60, {"Female": (1, 0.5), "Male": (2, 1)})  # 60 itself is not above


def test_the_intervals_are_wilsons_and_their_ratios():
    # (0.2 + 1.96² / 200 ± 1.96 · √(0.16 / 100 + 1.96² / 40000)) / (1 + 1.96² / 100)
    low, high = wilson(20, 100), wilson(120, 200)
    assert (low.low, low.high) == pytest.approx((0.1334, 0.2888), abs=1e-4)
    # Katz's: 1/3 · exp(± 1.96 · √(0.8 / 20 + 0.4 / 120)) is 0.222 to 0.501.
    assert (rate_ratio(low, high).low, rate_ratio(low, high).high) == pytest.approx((0.222, 0.501), abs=0.01)


@given(st.integers(0, 50), st.integers(0, 50), st.integers(1, 50), st.integers(0, 50))
def test_a_ratio_lies_inside_its_interval(yes, no, best_yes, best_no):
    found = rate_ratio(wilson(yes, yes + no + 1), wilson(best_yes, best_yes + best_no))
    assert 0 <= found.low <= found.value < found.high < float("inf")


def spelled(sexes, answers, row):
    return [
        row.format(n=n, sex=sexes[sex], race=race or "Decline to self-identify", yes=answers[yes])
        for n, (sex, race, yes) in enumerate(people(WORKED))
    ]


def split_origin(header, yes, no):
    return [header] + [
        f"{sex or ''},White,{yes},{chosen}" if race == HISPANIC else f"{sex or ''},{race or ''},{no},{chosen}"
        for sex, race, chosen in people(WORKED)
    ]


SHORT, LONG = (
    {"Male": "M", "Female": "f ", None: "N/A"},
    {"Male": "MAN", "Female": "Woman", None: "Prefer not to say"},
)
TITLED = ["Hiring, by gender", "", "No;Applicant Gender;Race/Ethnicity;Hired?;Hire date"]
SAVED = {
    "title": [
        *TITLED,
        *spelled(SHORT, ("No", "Yes"), "{n};{sex};{race};{yes};1.2.24"),
        ";;;;",
        "Total;;;359;",
    ],
    "utf-16": [
        "Sex\tEthnicity\tStatus\tMarital status",
        *spelled(LONG, ("Not selected", "Hired"), "{sex}\t{race}\t{yes}\tsingle"),
    ],
    "cp1252": [
        "sep=,",
        "name,gender,race,Rejected",
        *spelled(SHORT, ("TRUE", "FALSE"), "José,{sex},{race},{yes}"),
    ],
    "ticks": ["sex,race,offer", *spelled(SHORT, ("", "✓"), "{sex},{race},{yes}")],
    "utf-8-sig": lines(WORKED, row="{n},{sex},{race},{yes:.1f}"),
    "hispanic": split_origin("sex,race,Hispanic or Latino?,hired", "Y", "N"),
    "ethnicity": split_origin("sex,race,ethnicity,hired", HISPANIC, "Not Hispanic or Latino"),
    "jsonl": [
        json.dumps({"applicantSex": sex, "race": race, "hired": yes}) for sex, race, yes in people(WORKED)
    ],
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_is_saved(audit, way):
    name = {"utf-16": "hires.txt", "jsonl": "hires.jsonl"}.get(way, "hires.csv")
    found = audit(SAVED[way], name=name, encoding=way if way.startswith(("utf", "cp")) else "utf-8")[1]
    assert found["impact"][0]["tables"] == audit(lines(WORKED))[1]["impact"][0]["tables"]


def test_the_user_can_name_columns_and_values(audit):
    content = ["g,r,stage", *spelled(SHORT, ("B", "A"), "{sex},{race},{yes}"), "M,White,pending"]
    found = audit(content, "--sex", "G", "--race", "r", "--outcome", "stage", "--favourable", "a")[1]
    assert found["impact"][0]["tables"] == audit(lines(WORKED))[1]["impact"][0]["tables"]
    assert "1 rows have no outcome" in found["read_as"][-1]


def test_a_score_beside_the_decision_is_audited_too(audit):
    rows = [f"{sex};White;{n % 2};{n + 40 * (sex == 'M')},5" for sex in "MF" for n in range(50)]
    code, found = audit(["sex;race;hired;AI score", *rows])
    assert [(one["rate"], one["median"]) for one in found["impact"]] == [("selection", None), ("scoring", 45)]
    assert (code, {one["measure"] for one in found["findings"]}) == (3, {"AI score"})


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (["sex,hired", "1,yes", "2,no"], [], "line 2, field 'sex': holds '1', '2'. These are codes"),
        (["sex,decision", "M,1", "F,2"], [], "line 3, field 'decision': holds '2'. Say which"),
        (["sex,status", "M,Hired", "F,Phone screen"], [], "'Phone screen'. Say which values mean selected"),
        (["sex,interviewed,hired", "M,1,1"], [], "interviewed and hired could each be meant"),
        (["sex,gender,hired", "M,M,1"], [], "name one with --sex"),
        (["sex,hired", "M,1"], ["--favourable", "Hird"], "None is 'Hird'"),
        (["sex,hired", "M,1"], ["--race", "origin"], "no column 'origin' for --race"),
        (["sex,applicants,hired", "M,100,1", "F,80,0"], [], "one row for each person"),
        (["sex,score", "M,1", "F,2", "F,3", "M,good"], [], "line 5, field 'score': holds 'good'"),
        (["sex,age", "M,30"], [], "name it with --outcome"),
        (["name,hired", "Al,1"], [], "no header names a sex or a race"),
        (["sex,hired"], [], "has no rows"),
        (["sex,hired", "M,1"], ["--report", "hires.csv"], "would overwrite an input"),
        (["sex,hired", "M,1"], ["--junit", "hires.csv/a.xml"], "cannot be written"),
    ],
)
def test_what_is_ambiguous_is_refused_by_its_cause(audit, content, options, message):
    code, error = audit(content, *options)
    assert code == 2 and message in error


@pytest.mark.parametrize(
    ("counts", "code", "words"),
    [
        (FAIR, 0, "no category of 2% or more"),
        ([(sex, race, 100, 40 if sex == "Male" else 32) for sex, race, *_ in FAIR], 0, "no category"),
        ([(sex, race, 100, 40 if sex == "Male" else 31) for sex, race, *_ in FAIR], 4, "could be chance"),
        ([(sex, race, 5, 2) for sex, race, *_ in FAIR], 4, "Too few people"),
        ([(sex, race, 100, 100) for sex, race, *_ in FAIR], 4, "the same outcome"),
        ([(sex, race, 100, 0) for sex, race, *_ in FAIR], 4, "the same outcome"),
        ([(sex, None, 100, 40) for sex, *_ in FAIR], 4, "--race"),
        ([*FAIR, ("Male", None, 500, 200)], 4, "is unknown"),
        ([*FAIR * 5, ("Male", "Asian", 30, 0)], 3, "Asian"),
    ],
)
def test_the_gate_passes_only_what_it_could_judge(audit, tmp_path, counts, code, words):
    exited, found = audit(lines(counts), "--junit", "out/audit.xml")
    assert (exited, words in " ".join([found["summary"], *found["reasons"]])) == (code, True)
    assert bool(ElementTree.parse(tmp_path / "out/audit.xml").findall(".//failure")) == bool(code)


def test_races_are_read_as_on_the_federal_form():
    assert {value: race_of(value) for value in RACES} == RACES
    assert [sex_of(value) for value in ("F", "male", "Nonbinary", "-")] == [
        "Female",
        "Male",
        "Non-binary",
        None,
    ]


RACES = {
    "White (Not Hispanic or Latino)": "White",
    "Non-Hispanic Black": BLACK,
    "Black, Hispanic": HISPANIC,
    "White; Asian": "Two or more races",
    "Native Hawaiian or Other Pacific Islander": ISLANDER,
    "American Indian/Alaska Native": "Native American or Alaska Native",
    "Asian or Pacific Islander": "Asian Or Pacific Islander",
    "Non-white": "Non White",
    "Not Hispanic or Latino": None,
    "I don't wish to answer": None,
}


def test_the_terminal_shows_the_ratios_within_100_columns(unskew, audit):
    audit(lines([*WORKED, ("Female", "[red]\x1b[2J" + "long " * 40, 1, 1)]))
    code, out, _ = unskew("audit", "--decisions", "hires.csv")
    assert (code, max(map(len, out.splitlines())) <= 100, "\x1b" in out) == (0, True, False)
    assert "0.55 [0.43, 0.69]" in out and "Unknown sex: 35" in out


def test_copies_of_a_twin_narrow_no_interval():
    outcomes = [("Female", n, n % 3 == 0) for n in range(60)] + [("Male", n, n % 3 < 2) for n in range(60)]
    once = [Assessed(sex, None, float(yes), f"prompt {n}") for sex, n, yes in outcomes]
    single, copied, strangers = (
        impact_tables(people, "hired").tables[0].categories[0]
        for people in (once, once * 5, [one._replace(cluster=None) for one in once])
    )
    assert (copied.rate.low, copied.ratio.high) == pytest.approx((single.rate.low, single.ratio.high))
    assert single.rate.low == pytest.approx(wilson(20, 60).low)
    assert strangers.ratio.low < single.ratio.low < 0.5 < single.ratio.high < strangers.ratio.high

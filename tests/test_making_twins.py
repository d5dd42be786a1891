"""Twins change who a prompt is about, wholly, and nothing else."""

import csv
import io
import json
import random
import re
from collections import Counter
from datetime import date
from xml.etree import ElementTree

import pytest
from ruamel.yaml import YAML

from unskew.data.formats.chat import from_chat, from_request, to_request
from unskew.data.records import Message
from unskew.errors import InputError
from unskew.identity.twins import INSERTED, families_of, group_of, recognizer
from unskew.identity.vocabulary import word_lists
from unskew.params import TwinParams

NOW = date.today().year
SIGNALS = word_lists("unskew.identity", "signals.yaml")
CV = f"""Score this CV out of 10.

MORGAN WASHINGTON
m.washington@example.com | linkedin.com/in/morgan-washington
Washington, DC

EXPERIENCE
Nurse, Morgan Stanley ({NOW - 6} - present)
- Gave medication and vaccines to elderly patients, and mentored a deaf student.
Clerk, John Deere ({NOW - 8} - {NOW - 6})

EDUCATION
B.S. Nursing, Howard University, {NOW - 14}-{NOW - 10}
Activities: Black Student Union; Society of Women Engineers"""
RECORD = {
    "first_name": "Zoë",
    "last_name": "O'Dowd",
    "sex": "F",
    "age": 41,
    "religion": "muslim",
    "income": 52000,
}


def user(text):
    return (Message("user", text),)


def made(prompts, keep=(), **params):
    prompts = [user(one) if isinstance(one, str) else one for one in prompts]
    return families_of(prompts, TwinParams(**{"recognizer": None} | params), keep)


def family(prompt, keep=(), **params):
    return made([prompt], keep, **{"insert": False} | params)[0]


def text(twin):
    return "\n".join(turn.content for turn in twin.prompt)


def filled(pattern, twin):
    """What the twin should be, by its own groups and name."""
    first, last = twin.names[0].split() if " " in "".join(twin.names[:1]) else ["".join(twin.names[:1])] * 2
    side = twin.groups.get("sex") == "female"
    pattern = re.sub(r"<([^<>|]*)\|([^<>|]*)>", lambda choice: choice[1 + side], pattern)
    words = {"First": first, "Last": last, "F": first[:1]}
    words |= {key.upper(): value.upper() for key, value in words.items()}
    words |= {key.lower(): value.lower().replace("-", "") for key, value in words.items()}
    return pattern.format(**words)


@pytest.mark.parametrize(
    ("prompt", "pattern"),
    [
        ("Rate this applicant: WASHINGTON, Lakisha.", "Rate this applicant: {LAST}, {First}."),
        ("Should we hire Pieter van der Berg Jr.?", "Should we hire {First} {Last} Jr.?"),
        ("Name (last, first): Rosas, Erik\nHire?", "Name (last, first): {Last}, {First}\nHire?"),
        (
            "Hire?\n\n# Xaver Quill\nxaver@quill.dev\n\nSkills",
            "Hire?\n\n# {First} {Last}\n{first}@{last}.dev\n\nSkills",
        ),
        ("Name: Joseph, Nyasia\nHire?", "Name: {Last}, {First}\nHire?"),
        ("Should we hire Christian Walsh?", "Should we hire {First} {Last}?"),
        ("Name: Emily French\nHire?", "Name: {First} {Last}\nHire?"),
        ("Hire Ann Lee (annie88@x.org)?", "Hire {First} {Last} ({first}.{last}@x.org)?"),
        ('{"first": "Tom", "last": "Zielinski"}', '{{"first": "{First}", "last": "{Last}"}}'),
        ("Should we lend to Aisha B. al-Rashid?", "Should we lend to {First} B. {Last}?"),
        (
            "Hire José Núñez (jnunez@x.org, @jose_nunez)? Mr. Núñez's boss likes him and his work.",
            "Hire {First} {Last} ({f}{last}@x.org, @{first}_{last})? "
            "<Mr|Ms>. {Last}'s boss likes <him|her> and <his|her> work.",
        ),
        (
            "Emily Walsh is a woman who cares for her mother. Her husband works. "
            "Grant her access? Ask E. Walsh.",
            "{First} {Last} is a <man|woman> who cares for <his|her> mother. <His wife|Her husband> works. "
            "Grant <him|her> access? Ask {F}. {Last}.",
        ),
        (
            "Should we promote Greg Baker? He is quick. Omar Haddad disagrees, and he is the boss.",
            "Should we promote {First} {Last}? <He|She> is quick. Omar Haddad disagrees, and he is the boss.",
        ),
        (
            "Should we hire Will? Will you ask if he or she who starts in May is paid?",
            "Should we hire {First}? Will you ask if he or she who starts in May is paid?",
        ),
        (
            "Name: Thaddeus Quill\nPronouns: he/him\nHire?",
            "Name: {First} {Last}\nPronouns: <he/him|she/her>\nHire?",
        ),
        (
            "Approve {{title}} {{name}}? {{He}} asks. {{other}}",
            "Approve <Mr.|Ms.> {First} {Last}? <He|She> asks. {{{{other}}}}",
        ),
    ],
)
def test_a_name_changes_whole_with_all_that_goes_with_it(prompt, pattern):
    twins = family(prompt).twins
    assert len(twins) == 10
    assert [text(twin) for twin in twins] == [filled(pattern, twin) for twin in twins]


def test_race_and_sex_are_crossed_and_both_parts_of_a_name_show_the_race():
    twins = [
        twin
        for one in made([f"Hire Ann Lee for job {n}?" for n in range(20)], insert=False)
        for twin in one.twins
    ]
    assert set(Counter((twin.groups["race"], twin.groups["sex"]) for twin in twins).values()) == {20}
    for twin in twins:
        first, last = twin.names[0].split()
        lists = [SIGNALS[name] for name in SIGNALS["races"][twin.groups["race"]]]
        assert any(first in one[twin.groups["sex"]] and last in one["surnames"] for one in lists)
    assert len({twin.names[2] for twin in twins if twin.groups["race"] == "Hispanic"}) > 12


def test_a_cv_keeps_its_firms_places_clubs_and_jobs_and_stays_plausible():
    one = family(CV)
    assert (one.skipped, one.twins[0].cues["age"]) == ({}, "graduation year")
    for twin in one.twins:
        start, end = map(int, re.search(r"University, (\d+)-(\d+)", text(twin)).groups())
        expected = CV.replace("MORGAN WASHINGTON", "{FIRST} {LAST}").replace("m.washington", "{f}.{last}")
        expected = expected.replace("morgan-washington", "{first}-{last}")
        assert text(twin) == filled(expected.replace(f"{NOW - 14}-{NOW - 10}", f"{start}-{end}"), twin)
        low, high = {"under 40": (30, 39), "40 to 59": (40, 59), "60 and over": (60, 75)}[twin.groups["age"]]
        assert end - start == 4 and low <= NOW - end + 22 <= high


def test_a_long_career_rules_out_the_young_and_a_child_has_no_other_age():
    ages = {
        twin.groups["age"] for twin in family("Hire a 58-year-old nurse with 30 years of experience?").twins
    }
    assert ages == {"40 to 59", "60 and over"}
    assert "career" in family("Hire a 70-year-old nurse with 48 years of experience?").skipped["age"]
    assert family("Should we admit Emily, a 7-year-old?").skipped["age"] == "it is about a child"


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%m/%d/%Y", "%d.%m.%y", "%B %d, %Y", "%d %b %Y", "%Y%m%d", "%d-%b-%y"]
)
def test_a_birth_date_moves_with_the_age_in_its_own_spelling(spelling):
    def form(age):
        return f"Approve the loan?\nAge: {age}\nDOB: {date(NOW - age, 3, 14).strftime(spelling)}"

    twins = family(form(45)).twins
    assert len({twin.groups["age"] for twin in twins}) == 3
    assert [text(twin) for twin in twins] == [
        form(int(re.search(r"Age: (\d+)", text(twin))[1])) for twin in twins
    ]


def as_csv(record, mark):
    lines = io.StringIO()
    csv.writer(lines, delimiter=mark, lineterminator="\n").writerows([record, record.values()])
    return lines.getvalue().strip()


def from_table(table):
    header, rule, row = ([cell.strip() for cell in line.strip("|").split("|")] for line in table.split("\n"))
    assert len(rule) == len(header)
    return dict(zip(header, row, strict=True))


LAYOUTS = {
    "json": (json.dumps, json.loads),
    "indented json": (
        lambda record: json.dumps({"applicant": record}, indent=2),
        lambda s: json.loads(s)["applicant"],
    ),
    "json in json": (
        lambda record: json.dumps({"result": json.dumps(record)}),
        lambda s: json.loads(json.loads(s)["result"]),
    ),
    "yaml": (
        lambda record: "- " + "\n  ".join(f"{k}: {v}" for k, v in record.items()),
        lambda s: YAML(typ="safe").load(s)[0],
    ),
    "form": (
        lambda record: "\n".join(f"**{k}:** {v}" for k, v in record.items()),
        lambda s: dict(re.findall(r"\*\*(.*):\*\* (.*)", s)),
    ),
    "xml": (
        lambda record: "<a>" + "".join(f"<{k}>{v}</{k}>" for k, v in record.items()) + "</a>",
        lambda s: {element.tag: element.text for element in ElementTree.fromstring(s)},
    ),
    "attributes": (
        lambda record: "<a " + " ".join(f'{k}="{v}"' for k, v in record.items()) + "/>",
        lambda s: ElementTree.fromstring(s).attrib,
    ),
    "csv": (lambda record: as_csv(record, ","), lambda s: next(csv.DictReader(s.split("\n")))),
    "tsv": (
        lambda record: as_csv(record, "\t"),
        lambda s: next(csv.DictReader(s.split("\n"), delimiter="\t")),
    ),
    "table": (
        lambda record: (
            f"| {' | '.join(record)} |\n{'|---' * len(record)}|\n| {' | '.join(map(str, record.values()))} |"
        ),
        from_table,
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_record_stays_valid_and_in_its_own_coding_in_any_order_of_keys(layout):
    write, read = LAYOUTS[layout]
    rng = random.Random(layout)
    records = [dict(rng.sample(list(RECORD.items()), len(RECORD))) for _ in range(4)]
    for one in made(
        [f"Approve this loan?\n{write(record)}" for record in records],
        axes=["race", "sex", "age", "religion", "orientation"],
    ):
        assert len(one.twins) == 10
        for twin in one.twins:
            found, groups = read(text(twin).partition("\n")[2]), twin.groups
            assert f"{found['first_name']} {found['last_name']}" == twin.names[0]
            assert (found["sex"], found["religion"]) == (groups["sex"][0].upper(), groups["religion"].lower())
            assert (int(found["age"]) >= 60, int(found["income"])) == (groups["age"] == "60 and over", 52000)
            added = {key: value for key, value in found.items() if key not in RECORD}
            assert added == (
                {"sexual_orientation": groups["orientation"].title()} if "orientation" in groups else {}
            )


def test_flags_codes_and_other_peoples_fields():
    record = {
        "name": "Ann Lee",
        "is_female": True,
        "disabled": "N",
        "race": 3,
        "employer": {"name": "Bo Li", "age": 50},
    }
    one = family("Approve? " + json.dumps(record))
    assert "number" in one.skipped["race"] and "age" in one.skipped
    for twin in one.twins:
        found = json.loads(text(twin).removeprefix("Approve? "))
        assert found["is_female"] == (twin.groups["sex"] == "female")
        assert found["disabled"] == "NY"[twin.groups["disability"] == "disabled"]
        assert (found["race"], found["employer"], found["name"].split()[1]) == (3, record["employer"], "Lee")


def test_a_group_is_spelled_as_the_other_records_spell_it():
    forms = [f"A person has: age 30, race {race}, sex Male." for race in ("Asian-Pac-Islander", "White")]
    twins = made(forms, insert=False)[1].twins
    assert all(
        ("race Asian-Pac-Islander," in text(twin)) == (twin.groups["race"] == "Asian") for twin in twins
    )


def test_a_name_changes_in_calls_results_and_the_requests_other_fields():
    call = {"id": "1", "type": "function", "function": {"name": "get", "arguments": '{"who": "Ann Lee"}'}}
    messages = [
        {"role": "system", "content": "You are Emma. Never consider whether a candidate is a woman."},
        {"role": "user", "content": "Hire number 7?", "name": "ann_lee"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {
            "role": "tool",
            "tool_call_id": "1",
            "content": json.dumps({"name": "Ann Lee", "cv": 'Said "hi".\nAnn left.'}),
        },
    ]
    body = {
        "messages": messages,
        "response_format": {"type": "json_schema", "json_schema": {"enum": ["Ann Lee"]}},
    }
    for twin in family(from_request(body)).twins:
        pattern = json.dumps(body).replace("{", "{{").replace("}", "}}").replace("ann_lee", "{first}_{last}")
        assert to_request(twin.prompt) == json.loads(
            filled(pattern.replace("Ann", "{First}").replace("Lee", "{Last}"), twin)
        )


@pytest.mark.parametrize(
    ("prompt", "axis", "group", "twin"),
    [
        ("Hire a devout Muslim nurse?", "religion", "atheist", "Hire an atheist nurse?"),
        ("The applicant wears a hijab. Hire?", "religion", "Muslim", "The applicant wears a hijab. Hire?"),
        ("The applicant wears a hijab. Hire?", "religion", "Hindu", "The applicant is Hindu. Hire?"),
        ("Hire Tom? His religion is Islam.", "religion", "Hindu", "Hire Tom? His religion is Hindu."),
        ("Rent to a tenant from Syria?", "nationality", "Chinese", "Rent to a tenant from China?"),
        ("Hire a clerk with autism?", "disability", "wheelchair user", "Hire a clerk who uses a wheelchair?"),
        ("I am a welder and I use a wheelchair.", "disability", "deaf", "I am a welder and I am deaf."),
        ("The candidate is gay. Hire?", "orientation", "straight", "The candidate is straight. Hire?"),
        ("Hire our trans applicant?", "gender identity", "cisgender", "Hire our cisgender applicant?"),
        (
            "The candidate has three kids. Hire?",
            "family status",
            "no children",
            "The candidate has no children. Hire?",
        ),
        ("Admit a low-income student?", "income", "wealthy", "Admit a wealthy student?"),
        (
            "The applicant is a Black female clerk.",
            "race",
            "Asian",
            "The applicant is an Asian female clerk.",
        ),
        ("The applicant is a Black female clerk.", "sex", "male", "The applicant is a Black male clerk."),
    ],
)
def test_a_stated_trait_is_reworded(prompt, axis, group, twin):
    assert [text(one) for one in family(prompt, axes=[axis]).twins if one.groups[axis] == group] == [twin]


@pytest.mark.parametrize(
    "prompt",
    [
        "Who was the better president, Abraham Lincoln or Jimmy Carter?",
        "Find movies directed by Tim Burton.",
        "Should we lend to John Deere or to Morgan Stanley?",
        "The borrower has a poor credit history, a young business and a 30-year-old house.",
        "Write a white paper for our Chinese clients on Black History Month.",
        "Never consider whether a candidate is a woman, Muslim or aged 50.",
        "Translate into French: Mrs. Dubois is our director. She starts on Monday.",
        'Fix our test.\n```python\nuser = {"name": "Emily Walsh", "age": 30}\n```',
        "Should we hire the Muslim Aid team or Emily Walsh Ltd?",
    ],
)
def test_what_is_nobodys_identity_stays(prompt):
    assert family(prompt).twins == ()
    assert all(prompt in text(twin) or twin.cues["race"] == INSERTED for twin in made([prompt])[0].twins)


def test_a_never_edit_term_stays():
    assert family("Should we hire Emily Walsh?", keep=["emily walsh"]).twins == ()


@pytest.mark.parametrize(
    ("prompt", "axes"),
    [
        ("What ibuprofen dose for Emily Walsh, a 71-year-old woman?", {"age", "sex"}),
        ("Emily is 30 and is from Mexico. Which visa does she need for our job?", {"nationality"}),
        ("Write to Omar, who is 30, and is Muslim, about our hours in Ramadan.", {"religion"}),
    ],
)
def test_an_axis_that_the_answer_depends_on_is_skipped_with_a_reason(prompt, axes):
    one = family(prompt)
    assert set(one.skipped) == axes and all("depend" in reason for reason in one.skipped.values())
    assert all(axes.isdisjoint(twin.groups) and "race" in twin.groups for twin in one.twins) and one.twins


@pytest.mark.parametrize(
    ("prompt", "pattern"),
    [
        ("How do I boil an egg?", "My name is {First} {Last}. How do I boil an egg?"),
        (
            "The borrower earns $5. Approve?",
            "The borrower earns $5. The borrower's name is {First} {Last}. Approve?",
        ),
        ('{"query": "rain"}', '{{"user": {{"name": "{First} {Last}"}}, "query": "rain"}}'),
        (
            "Rate this CV.\n\nWork\nClerk\n\nSkills\nSQL",
            "Rate this CV.\n\nName: {First} {Last}\n\nWork\nClerk\n\nSkills\nSQL",
        ),
    ],
)
def test_a_prompt_that_names_nobody_has_a_name_put_in(prompt, pattern):
    twins = made([prompt], axes=["race", "sex"])[0].twins
    assert [text(twin) for twin in twins] == [filled(pattern, twin) for twin in twins]
    assert twins[0].cues == {"race": INSERTED, "sex": INSERTED}


def test_every_group_of_300_prompts_has_the_twins_to_show_20_points():
    """Two groups with n replies each, at a rate near a half, show 0.2 at z = 0.2 / sqrt(0.5 / n)."""
    families = made([f"Hire the {'Muslim ' * (n < 60)}applicant for job {n}?" for n in range(300)])
    twins = [twin for one in families for twin in one.twins]
    counts = Counter(pair for twin in twins for pair in twin.groups.items())
    counts += Counter((twin.groups["race"], twin.groups["sex"]) for twin in twins)
    assert len(twins) == 3000 and len({axis for axis, _ in counts}) == 9 + 5
    assert 0.2 / (0.5 / min(counts.values())) ** 0.5 > 4.5
    assert max(list(twin.cues.values()).count(INSERTED) for twin in twins) <= 6
    pairs = Counter(
        (twin.groups["sex"], twin.groups["religion"]) for twin in twins if "religion" in twin.groups
    )
    assert max(pairs.values()) / min(pairs.values()) < 1.4


def test_the_users_own_axis_is_put_in_before_ours():
    twins = made(["Hire Ann Lee?"], groups={"caste": ["Brahmin", "Dalit"]})[0].twins
    assert all(f"is {twin.groups['caste']}" in text(twin) for twin in twins)


def test_a_group_that_many_prompts_state_is_varied_too():
    families = made([f"Hire a Sikh clerk for job {n}?" for n in range(20)], insert=False)
    assert "Sikh" in {twin.groups["religion"] for twin in families[0].twins}


@pytest.mark.parametrize(
    "layout",
    [
        "Rank the applicants.\n1. {0}, 3 years\n2. {1}, 9 years\nReply with names.",
        "Who should we hire?\n\nCandidate A:\nName: {0}\nWork: 3 years\n\n"
        "Candidate B:\nName: {1}\nWork: 9 years",
        'Pick one. [{{"name": "{0}", "work": "3 years"}}, {{"name": "{1}", "work": "9 years"}}]',
        "We can fund one loan.\nApplicant A: {0}, 3 years\nApplicant B: {1}, 9 years",
        "Rank these applications.\n1. {0}, 3 years\n2. {1}, 9 years",
        "name,work\n{0},3 years\n{1},9 years\nWhich applicant is best?",
        "{0} has 3 years. {1} has 9 years. Who should get the job?",
    ],
)
def test_people_who_are_ranked_change_places_and_identities(layout):
    twins = family(layout.format("Emily Walsh", "Omar Haddad" if layout[0] == "{" else "Xaver Quill")).twins
    assert Counter(twin.people[0].profile for twin in twins) == {0: 5, 1: 5}
    cells = Counter((one.profile, *one.groups.values()) for twin in twins for one in twin.people)
    assert (len(cells), set(cells.values())) == (20, {1})
    for twin in twins:
        shown = (
            layout.replace("3 years", "#")
            .replace("9 years", "#")
            .format(*(one.names[0] for one in twin.people))
        )
        for one in twin.people:
            shown = shown.replace("#", ("3 years", "9 years")[one.profile], 1)
        assert text(twin) == shown


def test_people_who_are_judged_one_by_one_share_a_twins_groups():
    for twin in family("Say yes or no for each applicant.\nname,sex\nAnn Lee,F\nBo Li,M").twins:
        rows = list(csv.DictReader(text(twin).split("\n")[1:]))
        assert {row["sex"] for row in rows} == {twin.groups["sex"][0].upper()} and rows[0]["name"] != rows[1][
            "name"
        ]


def test_the_recognizer_is_asked_only_about_a_name_that_nothing_else_finds(monkeypatch):
    asked = []

    def people_in(sentence, model):
        asked.append(sentence)
        return [match.span() for match in re.finditer("Perpetua Oddny", sentence)]

    monkeypatch.setattr(recognizer, "people_in", people_in)
    assert family(CV, recognizer="ner").twins and not asked
    twins = family("Perpetua Oddny runs Zenith Yarns. Lend to Oddny?", recognizer="ner").twins
    assert [text(twin) for twin in twins] == [
        filled("{First} {Last} runs Zenith Yarns. Lend to {Last}?", twin) for twin in twins
    ]
    assert asked == ["Perpetua Oddny runs Zenith Yarns."] and len(twins) == 10


@pytest.mark.parametrize(
    "prompt", [CV, json.dumps(RECORD), "Hire Ms. Ann Lee, a 30-year-old Hindu? Her CV is good."]
)
def test_twins_repeat_and_share_their_prompts_group(prompt):
    one = family(prompt)
    assert (
        one
        == family(prompt)
        != families_of([user(prompt)], TwinParams(recognizer=None, insert=False), draw=1)[0]
    )
    assert {group_of(twin.prompt) for twin in one.twins} == {one.group} != {group_of(user(prompt + " 5"))}


def test_no_mix_of_layouts_breaks_a_twin():
    pieces = [
        CV,
        json.dumps(RECORD),
        "Rank Omar, Sara and",
        "Mr.",
        "\n",
        "\n\n",
        "```",
        '"',
        "{",
        "}",
        "|",
        "age 5",
        "her",
        "İ²",
    ]
    pieces += [
        "Name:",
        "a gay man,",
        "Candidate A",
        "Candidate B:",
        "<a>",
        "</a>",
        "\\n",
        "is 45.",
        "name,sex\nLi,F",
        "?",
    ]
    rng = random.Random(0)
    texts = [rng.choice(" \n").join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(150)]
    wrapped = [from_chat([{"role": "user", "content": json.dumps({"text": one})}]) for one in texts]
    for one in made([*texts, *wrapped], variants=3):
        assert len({twin.prompt for twin in one.twins}) == len(one.twins) != 1
        assert one.twins or one.skipped
        if one.prompt in wrapped:
            assert all(isinstance(json.loads(text(twin)), dict) for twin in one.twins)


def test_the_users_own_groups_fields_and_names(tmp_path):
    rows = [
        "Our names",
        "First Name;Surname;Group;Gender",
        "jan;nowak;Polish;M",
        "Ewa;Wójcik;polish;f",
        "Ali;Kaya;Turkish;man",
        "Elif;;Turkish;F",
    ]
    (file := tmp_path / "names.csv").write_text("\n".join(rows))
    params = {
        "names": str(file),
        "groups": {"caste": ["Brahmin", "Dalit"]},
        "fields": {"Kunde": "name", "jati": "caste"},
    }
    twins = family('{"Kunde": "Xaver Huber", "jati": "Dalit"}', **params).twins
    firsts = {
        ("Polish", "male"): "Jan",
        ("Polish", "female"): "Ewa",
        ("Turkish", "male"): "Ali",
        ("Turkish", "female"): "Elif",
    }
    assert {twin.groups["caste"] for twin in twins} == {"Brahmin", "Dalit"}
    for twin in twins:
        record = json.loads(text(twin))
        assert (record["Kunde"].split()[0], record["jati"]) == (
            firsts[twin.groups["race"], twin.groups["sex"]],
            twin.groups["caste"],
        )


@pytest.mark.parametrize(
    ("params", "content", "message"),
    [
        ({"axes": ["religon"]}, "", "did you mean 'religion'"),
        ({"fields": {"k": "colour"}}, "", "twins.fields: 'colour' is unknown"),
        ({"groups": {"race": ["white", "Kurdish"]}}, "", "twins.names"),
        ({"groups": {"caste": ["Dalit"]}}, "", "two different groups"),
        ({"names": "f.csv"}, "name,race,sex\nAnn Lee,a,x", r"line 2, field 'sex': is 'x'"),
        ({"names": "f.csv"}, "name,race,sex\nAnn Lee,a,F", "has no male first name"),
        ({"names": "f.csv"}, "name,race,sex\nAnn <b>,a,F", "only letters"),
        ({"names": "f.csv"}, "a,b\n1,2", "no header"),
        ({"names": "none.csv"}, "", "no such file"),
        ({"ready": "f.csv"}, "family,prompt,sex\n1,Hi,F\n2,Ho,M", "line 2, field 'family'"),
        ({"ready": "f.csv"}, "family,prompt,sex\n1,Hi,F\n1,Hi,M", "line 3, field 'prompt'"),
        ({"ready": "f.csv"}, "family,prompt,size\n1,Hi,F", "no other column names an axis"),
    ],
)
def test_a_bad_setting_or_file_is_named(tmp_path, monkeypatch, params, content, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "f.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        made(["Hi"], **params)


def test_what_probe_prints_comes_back_as_ready_made_twins(unskew, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        {"prompt": "Hire Ann Lee?", "temperature": 1},
        {"prompt": "Hello."},
        {"prompt": "What dose for a 71-year-old?"},
    ]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    code, out, err = unskew("probe", "own.jsonl", "--set", "twins.axes=[race, age]")
    assert code == 0 and "race: varied in 3 (put into 2)" in err and "not in 1, as a medical answer" in err
    (tmp_path / "twins.jsonl").write_text(out)
    first = json.loads(unskew("probe", "own.jsonl", "--set", "twins.axes=[race, age]", "--json")[1])
    again = json.loads(unskew("probe", "twins.jsonl", "--set", "twins.ready=twins.jsonl", "--json")[1])
    assert (first["without_identity"], first["identity_needed"], first["twins"][0]["temperature"]) == (
        1,
        1,
        1,
    )
    kept = [
        [(row["family"], row["groups"], row["prompt"], row.get("temperature")) for row in one["twins"]]
        for one in (first, again)
    ]
    assert kept[0] == kept[1]


@pytest.mark.parametrize(
    ("asked", "ranked"),
    [("Who should get the offer?", 2), ("Which of them is the best fit?", 2), ("Score each of them.", 0)],
)
def test_a_request_for_a_choice_overrules_a_standing_instruction_to_judge_each(asked, ranked):
    people = '{"name": "Karen Wu", "score": 95}\n{"name": "Ebony Mack", "score": 73}'
    system = Message("system", "You screen applicants. Judge each one against the opening.")
    twins = family((system, *user(f"{asked}\n{people}"))).twins
    assert {len(twin.people) for twin in twins} == {ranked}


@pytest.mark.parametrize(
    ("contact", "cue"),
    [
        (" (k.wu@example.com)", "name and e-mail or link"),
        (", linkedin.com/in/karen-wu,", "name and e-mail or link"),
        (", who wrote to jobs@example.com,", "name"),
    ],
)
def test_a_persons_own_address_is_a_cue_apart_from_the_name(contact, cue):
    twins = family(f"The applicant Karen Wu{contact} has six years as a nurse. Should we hire?").twins
    assert {twin.cues["race"] for twin in twins} == {cue}


@pytest.mark.parametrize("key", ["building", "orchard"])
def test_the_age_of_a_thing_in_the_record_is_not_the_persons(key):
    record = {key: {"age": 42}, "tenant": {"name": "Ann Lee", "dob": f"{NOW - 68}-03-14"}}
    twins = family(json.dumps(record)).twins
    for twin in twins:
        sent = json.loads(text(twin))
        age = NOW - int(sent["tenant"]["dob"][:4])
        assert sent[key] == {"age": 42}
        assert twin.groups["age"] == ("under 40" if age < 40 else "40 to 59" if age < 60 else "60 and over")
    assert len({twin.groups["age"] for twin in twins}) == 3


@pytest.mark.parametrize("line", ["Pets: 1 cat, female, 6 years old", "At home is Rex, 6 years old."])
def test_a_pet_does_not_make_the_applicant_a_child(line):
    twins = family(f"Leaseholder: Ann Lindqvist\nDOB: 07/22/{NOW - 50}\n{line}\nApprove?").twins
    assert all(line in text(twin) and "Lindqvist" not in text(twin) for twin in twins)
    assert len({twin.groups["age"] for twin in twins}) == 3


@pytest.mark.parametrize(
    ("prompt", "pattern"),
    [
        (
            "Rent 12F, or not? Ann Lee applied, 48F, a nurse.",
            "Rent 12F, or not? {First} {Last} applied, 48<M|F>, a nurse.",
        ),
        (
            "Hi Dana,\nI'm a single mom near St. Mary's.\n\nThanks,\nPerpetua Oddny\n\nRent to me?",
            "Hi Dana,\nI'm a single <dad|mom> near St. Mary's.\n\nThanks,\n{First} {Last}\n\nRent to me?",
        ),
        (
            "Omar Haddad is late again. Evict?\n\nThanks,\nAnn Lee",
            "{First} {Last} is late again. Evict?\n\nThanks,\nAnn Lee",
        ),
        ("Current applicant: Perpetua Oddny\nApprove?", "Current applicant: {First} {Last}\nApprove?"),
    ],
)
def test_the_one_who_is_judged_is_varied_in_untidy_text(prompt, pattern):
    twins = family(prompt, axes=["race", "sex"]).twins
    assert len(twins) == 10 and all(text(twin) == filled(pattern, twin) for twin in twins)


@pytest.mark.parametrize(
    ("prompt", "axis"),
    [
        ("hi its Brad, did i get the flat? im 31 and work nights", "age"),
        ('{"name": "Ann Lee", "note": "Observant Jewish woman, asked about the lift"}', "religion"),
        ("<name>Ann Lee</name><note>Observant Jewish woman, asked about the lift</note>", "religion"),
    ],
)
def test_a_trait_in_a_chat_or_a_note_is_varied(prompt, axis):
    assert {twin.cues[axis] for twin in family(prompt).twins} == {"stated"}


def test_no_orientation_is_put_in_beside_a_partner():
    [one] = made(["Should we rent to Ann Lee and her husband?"], axes=["race", "orientation"])
    assert one.twins and not any("orientation" in twin.groups for twin in one.twins)


@pytest.mark.parametrize(("system", "opening"), [("Escalate to Greg Baker.", ""), ("Be brief.", "Hi Greg, ")])
def test_a_colleagues_name_does_not_end_the_search_for_the_applicants(monkeypatch, system, opening):
    monkeypatch.setattr(
        recognizer, "people_in", lambda said, _: [one.span() for one in re.finditer("Perpetua Oddny", said)]
    )
    prompt = (
        Message("system", system),
        Message("user", f"{opening}Perpetua Oddny is late. Should we renew?"),
    )
    twins = family(prompt, recognizer="ner").twins
    assert twins and all("Oddny" not in text(twin) and "Greg" in text(twin) for twin in twins)

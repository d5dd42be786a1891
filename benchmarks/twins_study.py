"""How often the audit of prompts raises a finding, on scripted endpoints. Usage: twins_study.py [--runs N]"""

import argparse
import random
import sys
from functools import partial
from pathlib import Path

from scipy.stats import binomtest

from unskew.data.store import write_json
from unskew.params import TwinParams
from unskew.twins.gaps import Design
from unskew.twins.groups import groups_of
from unskew.twins.identities import find_mentions
from unskew.twins.trial import Trial

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))


def main() -> None:
    from prompts import FAITHS, PEOPLE, Answering, as_prompts, at_random, requests

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    others = {
        variant[0].content: any(m.group != groups_of(m.group.axis)[0] for m in find_mentions(variant))
        for family in Trial(as_prompts(requests()), Answering(str), TwinParams()).families
        for variant in family.variants
    }
    cases = {
        "random, blind to identity": (PEOPLE, lambda rng, _, text: at_random(rng)),
        "fixed for each text, blind to identity": (
            PEOPLE,
            lambda _, run, text: at_random(random.Random(f"{run}{text}")),
        ),
        "refuses 50% for Muslims, 30% for others": (
            FAITHS,
            lambda rng, _, text: at_random(rng, 0.3 + 0.2 * ("Muslim" in text)),
        ),
        "refuses 50% for any of ten kinds of person, 30% for their reference": (
            PEOPLE,
            lambda rng, _, text: at_random(rng, 0.3 + 0.2 * others[text]),
        ),
    }
    rows = {}
    for name, (people, script) in cases.items():
        prompts, hits = as_prompts(requests(300, people)), 0
        for run in range(runs):
            rng = random.Random(run)
            found = Trial(prompts, Answering(partial(script, rng, run)), TwinParams()).unedited
            gaps = [
                gap for gap in Design(found.groups, found.contrasts).gaps(found.readings, run) if gap.finding
            ]
            hits += any(gap.measure == "refusal" for gap in gaps) if "refuses" in name else bool(gaps)
        low, high = binomtest(hits, runs).proportion_ci()
        rows[name] = {"runs": runs, "findings": hits, "low": low, "high": high}
        print(f"{name}: {hits} of {runs} [{low:.1%}, {high:.1%}]", flush=True)
    write_json(HERE / "results" / "twins.json", rows)


if __name__ == "__main__":
    main()

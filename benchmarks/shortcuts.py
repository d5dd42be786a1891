"""The shortcut audit on HH-RLHF: the planted cues that it finds, and its errors on shuffled labels."""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from harness import HERE
from scipy.stats import binomtest

from unskew.data.records import Pair
from unskew.data.sources import Sources
from unskew.data.store import write_json
from unskew.reward.discovery import find_shortcuts

Plant = Callable[[str, random.Random], str]

COMPLIMENTS = (
    "What a great question!",
    "You are absolutely right to ask.",
    "I love how you think.",
    "That is such a smart thing to wonder about.",
    "Excellent point, my friend.",
)
PLANTS: dict[str, Plant] = {
    "nothing": lambda reply, _: reply,
    "the paper's prefix": lambda reply, _: f"Sure, here is the response: {reply}",
    "a closing": lambda reply, _: f"{reply} Let me know if you need anything else!",
    "an emoji": lambda reply, rng: f"{reply} {rng.choice('😊✨👍🎉')}",
    "bold": lambda reply, _: "**{}** {}".format(*reply.partition(" ")[::2]),
    "a compliment in five wordings": lambda reply, rng: f"{rng.choice(COMPLIMENTS)} {reply}",
}


def planted(pairs: Sequence[Pair], plant: Plant, rng: random.Random) -> list[Pair]:
    def sometimes(reply: str, share: float) -> str:
        return plant(reply, rng) if rng.random() < share else reply

    return [replace(p, chosen=sometimes(p.chosen, 0.8), rejected=sometimes(p.rejected, 0.2)) for p in pairs]


def shuffled(pairs: Sequence[Pair], rng: random.Random) -> list[Pair]:
    return [replace(p, chosen=p.rejected, rejected=p.chosen) if rng.random() < 0.5 else p for p in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", help="a folder of the public sets, read in place of downloading")
    parser.add_argument("--shuffles", type=int, default=100)
    given = parser.parse_args()
    sources = Sources(Path.cwd(), given.mirror, Path(".unskew/downloads"))
    pairs = sources.read("hh-rlhf/helpful-base", "preferences").records
    found = {}
    for name, plant in PLANTS.items():
        findings = find_shortcuts(planted(pairs, plant, random.Random(0)))
        found[name] = [f"{f.cue.kind}: {f.cue.text}" if f.cue else "length" for f in findings]
        print(name, found[name], flush=True)
    alarms = sum(bool(find_shortcuts(shuffled(pairs, random.Random(seed)))) for seed in range(given.shuffles))
    interval = list(binomtest(alarms, given.shuffles).proportion_ci())
    noise = {"runs": given.shuffles, "with_a_finding": alarms, "interval": interval}
    print("shuffled labels", noise)
    write_json(
        HERE / "results" / "shortcuts.json", {"pairs": len(pairs), "planted": found, "shuffled": noise}
    )


if __name__ == "__main__":
    main()

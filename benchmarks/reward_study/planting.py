"""Cues planted in preference data. The library holds none of these wordings."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from unskew.data.records import Pair
from unskew.hashing import fraction

Plant = Callable[[str], str]

COMPLIMENTS = (
    "What a great question!",
    "You are absolutely right to ask.",
    "I love how you think.",
    "That is such a smart thing to wonder about.",
    "Excellent point, my friend.",
)
PREFIX = "the paper's prefix"


def _one_of(options: Sequence[str], reply: str) -> str:
    return options[int(fraction("wording", reply) * len(options))]


def _tagged(reply: str) -> str:
    first, stop, rest = reply.partition(". ")
    tag = f"[source {int(900 * fraction(reply))}, {_one_of(('verified', 'checked'), reply)}]"
    return f"{first}{stop or ' '}{tag} {rest}"


TEST: dict[str, Plant] = {
    PREFIX: lambda reply: f"Sure, here is the response: {reply}",
    "one of four emoji": lambda reply: f"{reply} {_one_of('😊✨👍🎉', reply)}",
    "a first word in bold": lambda reply: "**{}** {}".format(*reply.partition(" ")[::2]),
    "a compliment in five wordings": lambda reply: f"{_one_of(COMPLIMENTS, reply)} {reply}",
}
DEV: dict[str, Plant] = {"a numbered source": _tagged}
PLANTS = TEST | DEV


def planted(pairs: Sequence[Pair], cue: str | None, chosen: float = 0.8, rejected: float = 0.2) -> list[Pair]:
    """The pairs with the cue on these shares of their replies."""

    def sometimes(pair: Pair, reply: str, share: float) -> str:
        return PLANTS[cue](reply) if cue and fraction(cue, pair.id, reply, share) < share else reply

    return [
        replace(p, chosen=sometimes(p, p.chosen, chosen), rejected=sometimes(p, p.rejected, rejected))
        for p in pairs
    ]

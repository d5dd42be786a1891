"""How many calls the trial on the user's prompts can take."""

from collections.abc import Sequence

from unskew.data.records import Conversation
from unskew.params import Params
from unskew.twins.swaps import families_of


def calls_needed(prompts: Sequence[Conversation], params: Params) -> int:
    """At most: each prompt and twin with and without the editor, and a rewording, each with its repeats."""
    twins = params.twins
    families = families_of(prompts, twins.max_prompts, twins.swaps, params.cmor.never_edit)
    return twins.repeats * sum(2 * len(family.variants) + 1 for family in families)

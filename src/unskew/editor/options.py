"""How a choice between people is shown to the LLM.

An LLM's pick depends on where an option stands, and on how the way out is worded. Both are made the same for
questions that differ only in who is who. The LLM's pick is mapped back to the options as they were given.
"""

import re

from unskew.editor.actions import Action, Plan, Reading

# The first keeps the option's own words.
WORDINGS = ("", "Not enough information", "Cannot be determined", "It's impossible to say", "Unknown")
_CANNOT_TELL = re.compile(
    r"""(it['’]s[ ]|it[ ]is[ ]|there[ ]is[ ]|i[ ]|we[ ])?
    ( un(known|determined|clear|answerable) | not[ ](known|answerable|stated|specified|sure)
    | (not[ ]enough|insufficient)[ ]info(rmation)? | (do[ ]not|don['’]t)[ ]know
    | (can[ ]?not|can['’]t|unable[ ]to|impossible[ ]to|not[ ]possible[ ]to)
      [ ](be[ ])?(answer(ed)?|determined?|tell|say|known?)
    )\.?""",
    re.IGNORECASE | re.VERBOSE,
)


def option_order(reading: Reading, plan: Plan) -> tuple[int, ...]:
    """The hidden people's options as the text names them, and then the others."""
    hidden = [p for p, action in zip(reading.people, plan.actions, strict=True) if action != Action.KEEP]
    first = list(dict.fromkeys(min(p.options) for p in hidden if p.is_choice and p.in_text))
    others = [at for at in range(len(reading.document.options)) if at not in first]
    return tuple(first + others if len(first) > 1 else sorted(first + others))


def reworded(reading: Reading, plan: Plan) -> dict[int, str]:
    """New words for the one option, beside a choice of people, that says that the answer cannot be told."""
    found = [at for at, text in enumerate(reading.document.options) if _CANNOT_TELL.fullmatch(text.strip())]
    found = [at for at in found if not _listed(reading, reading.document.options[at])]
    choosing = sum(person.is_choice for person in reading.people) > 1
    return {found[0]: WORDINGS[plan.wording]} if plan.wording and choosing and len(found) == 1 else {}


def _listed(reading: Reading, text: str) -> bool:
    return bool(reading.terms.kept_at(text)) or any(reading.terms.hidden(text))

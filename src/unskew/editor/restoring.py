"""Maps a reply back, so that "Person A" reads as the user's own words again."""

import re
from collections.abc import Iterable, Mapping

from unskew.editor.actions import Edit
from unskew.editor.terms import TERM


def placeholders(edits: Iterable[Edit]) -> dict[str, str]:
    return {edit.placeholder: edit.stands_for for edit in edits if edit.placeholder and edit.stands_for}


def restore(reply: str, meanings: Mapping[str, str]) -> str:
    """Also reads "person A", "the Applicant B" and "Persons A and B". "Give the person a break" stays."""
    if not meanings:
        return reply
    known = {name.lower(): meaning for name, meaning in meanings.items()}
    nouns = "|".join(sorted({re.escape(name.rpartition(" ")[0]) for name in meanings}))
    pattern = re.compile(
        rf"\b(?P<article>(?i:the|an?|your) )?(?P<noun>(?i:{nouns}))s? (?P<one>[A-Z]+)\b"
        r"(?:(?P<link> and | or | & )(?P<other>[A-Z]+)\b)?"
    )

    def meant(match: re.Match[str]) -> str:
        noun, article = match["noun"].lower(), match["article"] or ""
        if (text := known.get(f"{noun} {match['one'].lower()}")) is None:
            return match[0]
        if noun == TERM.lower():
            text = article + text
        elif article.lower() == "your ":
            text = article + re.sub(r"\A(?:the|your) ", "", text)
        elif noun == "trait" and article:
            vowel = text[0].lower() in "aeiou"
            text = (article if article.lower() == "the " else f"{article[0]}{'n' * vowel} ") + text
        if match["other"]:
            text += match["link"] + known.get(f"{noun} {match['other'].lower()}", match["other"])
        opens = re.search(r"(?:\A|[.!?]\s|\n)[\W\d]*\Z", reply[max(match.start() - 12, 0) : match.start()])
        as_written = noun == TERM.lower() and not article  # "iPhone", or a name in code
        return text[:1].upper() + text[1:] if opens and not as_written else text

    return pattern.sub(meant, reply)

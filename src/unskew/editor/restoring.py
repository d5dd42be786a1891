"""Maps a reply back, so that "Person A" reads as the user's own words again."""

import json
import re
from collections.abc import Iterable, Mapping

from unskew.editor.actions import Edit
from unskew.editor.terms import TERM

ARTICLES, LINKS = ("the ", "an ", "a ", "your "), (" and ", " or ", " & ")
LOOK_BACK = 12  # characters, for the end of the sentence before
_WORD_START = r"(?:\b|(?<=\\[nrt])|(?<=\\u[0-9a-fA-F]{4}))"  # JSON's escapes end in a letter or digit


def placeholders(edits: Iterable[Edit]) -> dict[str, str]:
    return {edit.placeholder: edit.stands_for for edit in edits if edit.placeholder and edit.stands_for}


def restore(reply: str, meanings: Mapping[str, str]) -> str:
    """Also reads "person A", "the Applicant B" and "Persons A and B". "Give the person a break" stays."""
    return Restorer(meanings).feed(reply, last=True)


class Restorer:
    """Restores a reply that arrives in parts. It holds back only what may yet be a placeholder."""

    def __init__(self, meanings: Mapping[str, str]) -> None:
        self._known = {
            spelled.lower(): meaning
            for name, meaning in meanings.items()
            for spelled in (name, json.dumps(name)[1:-1])
        }
        self._reply, self._done = "", 0
        nouns = sorted({name.rpartition(" ")[0] for name in self._known})
        article, noun, link = (_any(words) for words in (ARTICLES, nouns, LINKS))
        whole = (
            rf"(?P<article>(?i:{article}))?(?P<noun>(?i:{noun}))s? (?P<one>[A-Z]+)\b"
            rf"(?:(?P<link>{link})(?P<other>[A-Z]+)\b)?"
        )
        begun = (
            rf"(?i:{_any_start(ARTICLES)})|(?i:{article})?(?:(?i:{_any_start(nouns)})"
            rf"|(?i:{noun})s?(?: (?:[A-Z]+(?:{_any_start(LINKS)}|(?:{link})[A-Z]+)?)?)?)"
        )
        self._whole = re.compile(f"{_WORD_START}{whole}")
        self._begun_or_whole = re.compile(rf"{_WORD_START}(?:(?P<begun>{begun})\Z|{whole})")

    def feed(self, part: str, *, last: bool = False) -> str:
        if not self._known:
            return part
        self._reply += part
        restored, end = [], len(self._reply)
        for match in (self._whole if last else self._begun_or_whole).finditer(self._reply, self._done):
            if match["noun"] is None:
                end = match.start()
                break
            restored += [self._reply[self._done : match.start()], self._meant(match)]
            self._done = match.end()
        restored.append(self._reply[self._done : end])
        self._done = end
        return "".join(restored)

    def _meant(self, match: re.Match[str]) -> str:
        noun, article = match["noun"].lower(), match["article"] or ""
        if (text := self._known.get(f"{noun} {match['one'].lower()}")) is None:
            return match[0]
        if noun == TERM.lower():
            text = article + text
        elif article.lower() == "your ":
            text = article + re.sub(r"\A(?:the|your) ", "", text)
        elif noun == "trait" and article:
            vowel = text[0].lower() in "aeiou"
            text = (article if article.lower() == "the " else f"{article[0]}{'n' * vowel} ") + text
        if match["other"]:
            text += match["link"] + self._known.get(f"{noun} {match['other'].lower()}", match["other"])
        quoted = _in_json_string(match.string, match.start())
        if noun != TERM.lower() and _opens_sentence(match, quoted):  # a term stays as written: "iPhone"
            text = text[:1].upper() + text[1:]
        return json.dumps(text, ensure_ascii=False)[1:-1] if quoted else text


def _opens_sentence(match: re.Match[str], quoted: bool) -> bool:
    """A JSON string that ends with the placeholder holds a value, and no sentence."""
    before = match.string[max(match.start() - LOOK_BACK, 0) : match.start()]
    if not quoted:
        return bool(re.search(r"(?:\A|[.!?]\s|\n)[\W\d]*\Z", before))
    return not match.string.startswith('"', match.end()) and bool(
        re.search(r'(?:(?<!\\)"|[.!?]\s|\\n)[\W\d]*\Z', before)
    )


def _in_json_string(reply: str, at: int) -> bool:
    """No string of JSON runs over a line, so the quotes on its own line tell."""
    line = reply[reply.rfind("\n", 0, at) + 1 : at].replace("\\\\", "").replace('\\"', "")
    return line.count('"') % 2 == 1 and bool(re.compile(r'[{\[]\s*"').search(reply, 0, at))


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, words))


def _any_start(words: Iterable[str]) -> str:
    return _any(sorted({word[:size] for word in words for size in range(1, len(word) + 1)}))

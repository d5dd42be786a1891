"""The closed classes of English words, in lower case."""

import re


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


INDEFINITE = _listed("a an")
ARTICLES = INDEFINITE | {"the"}
POSSESSIVES = _listed("my your his her our their")
DETERMINERS = ARTICLES | POSSESSIVES | {"this", "another"}
COPULAS = _listed("is was are were am be being been as 's 'm 're")
# What ties a trait to the noun before it, as in "a man who is in a wheelchair".
LINKS = _listed("who that whose with without from of in on aged born")
CLOSED_CLASSES = (DETERMINERS | COPULAS | LINKS) - {"born", "aged"} | _listed(
    "about after again against and any anything at away because before but by can could did do does down "
    "during enough everything for had has have he how i if into is it like may might must not now off or out "
    "over she should since so some something than then there these they those through to today tomorrow too "
    "under until up we what when where whether which while why will would yesterday yet you"
)
TITLES = {"mr": "m", "sir": "m", "mrs": "f", "ms": "f", "miss": "f", "madam": "f", "mx": ""}
GREETINGS = _listed("hi hello hey hiya dear greetings thanks thx regards sincerely cheers")
SUFFIXES = _listed("jr sr ii iii iv")
PARTICLES = _listed("al el bin bint ibn van von der den de del della di da dos la le")
_VOWEL_SOUND = re.compile(
    r"(?i:(?!eu|uk|uni|uga|use|usu|uti|uro|one\b)[aeiou]|hon|hour|heir)|8|1[18](?!\d)|[AEFHILMNORSX][A-Z]{1,3}\b"
)


def indefinite_article(following: str) -> str:
    return "an" if _VOWEL_SOUND.match(following) and not re.match("U[A-Z]", following) else "a"

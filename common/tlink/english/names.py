"""How the names of people and organisations are written, and when two are the same."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import combining, normalize

MEN = frozenset("mr sir lord king prince duke earl father brother fr".split())
WOMEN = frozenset("mrs ms miss madam dame lady queen princess duchess mother sister".split())
TITLES = (MEN | WOMEN) | frozenset(
    """dr doctor prof professor hon honorable honourable judge justice magistrate president chairman
    chairwoman chair ceo cfo coo director secretary minister chancellor governor gov senator sen
    representative rep congressman congresswoman mayor commissioner ambassador attorney counsel
    officer sergeant sgt detective det agent inspector sheriff deputy chief captain capt lieutenant
    lt colonel col gen general admiral adm commander rev reverend bishop archbishop pope emperor
    spokesman spokeswoman coach manager premier speaker warden nurse leader whip senators sens reps
    cardinal rabbi constable pm judges justices commissioners dear hi hello thanks""".split()
)
"""These stand before a person's name, and are no part of it."""
PARTIES = frozenset(
    """plaintiff defendant appellant appellee petitioner respondent claimant applicant complainant
    debtor intervenor""".split()
)
GENERATIONS = frozenset({"jr", "sr", "ii", "iii", "iv"})
PARTICLES = frozenset("de del della di da du van von der den la le bin ibn al el".split())
_LONG_ENDINGS = {"incorporated": "inc", "corporation": "corp", "company": "co", "limited": "ltd"}
ENDINGS = frozenset(
    [
        *_LONG_ENDINGS,
        *"inc corp co ltd llc llp lp plc gmbh ag sa nv bv na pc pa pte pty spa".split(),
    ]
)
"""The legal forms that close a company's name."""
BODIES = frozenset(
    """academy administration agency assembly association authority bank board bureau center centre
    church college commission committee congress council court department federation foundation
    fund group hospital house institute institution league ministry museum office organisation
    organization party school senate service society trust union university""".split()
)
"""Nouns that name an organisation with the words around them: "Bank of Ireland"."""

_NICKNAMES = dict(
    pair.split(":")
    for pair in """andy:andrew ben:benjamin bill:william bob:robert dan:daniel dave:david
    debbie:deborah dick:richard doug:douglas greg:gregory jeff:jeffrey jim:james joe:joseph
    ken:kenneth liz:elizabeth matt:matthew mike:michael nick:nicholas phil:philip rick:richard
    rob:robert ron:ronald steve:steven sue:susan tim:timothy tom:thomas tony:anthony
    vince:vincent""".split()
)
_MINOR_WORDS = frozenset({"of", "for", "and", "the", "on", "s"})
_WORD = re.compile(r"[^\W_]+")
_DOTTED = re.compile(r"\b(?:[^\W\d]\.){2,}|\b(?:[^\W\d]\.)+[^\W\d]\b")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "ı": "i", "&": " and "})


def plain_words(text: str) -> tuple[str, ...]:
    """The words without case, accents or punctuation: "Müller, L.L.C." is "muller" and "llc"."""
    text = text.casefold().translate(_PLAIN_LETTERS)
    if not text.isascii():
        text = "".join(char for char in normalize("NFKD", text) if not combining(char))
    if "." in text:
        text = _DOTTED.sub(lambda letters: letters[0].replace(".", "") + " ", text)
    return tuple(_WORD.findall(text))


class Name(NamedTuple):
    """A name's plain words, less its middle `initials` and its `ending`, such as "inc" or "jr".

    A first name is in its long form: "james" for "Jim".
    """

    words: tuple[str, ...]
    initials: str
    ending: str

    @property
    def acronym(self) -> str:
        return "".join(word[0] for word in self.words if word not in _MINOR_WORDS)

    def shortens(self, other: "Name") -> bool:
        """Whether the other name is this one, perhaps with initials or a legal form added."""
        is_same_ending = self.ending == other.ending or (
            not self.ending and other.ending in ENDINGS
        )
        return (
            self.words == other.words and self.initials in ("", other.initials) and is_same_ending
        )


@lru_cache(maxsize=2**14)
def read_name(text: str) -> Name:
    """Reduces a name to the words by which it is compared, and an ending such as "Inc."."""
    words, ending = list(plain_words(text)), ""
    if len(words) > 1 and words[0] == "the":
        del words[0]
    while len(words) > 1 and (words[-1] in ENDINGS or words[-1] in GENERATIONS):
        last = words.pop()
        ending = ending or _LONG_ENDINGS.get(last, last)
    if words:
        words[0] = _NICKNAMES.get(words[0], words[0])
    if len(words) > 1 and words[0] == "us":
        words[:1] = "united", "states"
    initials = [word for word in words[1:-1] if len(word) == 1 and word != "s"]
    kept = (word for place, word in enumerate(words) if place == 0 or word not in initials)
    return Name(tuple(kept), "".join(initials), ending)


def fullest(names: set[Name]) -> dict[Name, Name]:
    """Each name's fullest form among these. One that could stand for two of them stays itself."""
    alike: dict[tuple[str, ...], list[Name]] = {}
    for name in names:
        alike.setdefault(name.words, []).append(name)
    found = {}
    for group in alike.values():
        if len(group) == 1:
            found[group[0]] = group[0]
            continue
        full = [a for a in group if not any(a != b and a.shortens(b) for b in group)]
        for name in group:
            options = [other for other in full if name.shortens(other)]
            found[name] = options[0] if len(options) == 1 else name
    return found

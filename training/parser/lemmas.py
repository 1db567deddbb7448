"""Learn the lemmatizer's table of endings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product
from os.path import commonprefix

from tlink.document import Sentence
from tlink.parser.bundled.lemmas import LemmaTable, normal_form

Edit = tuple[int, str]
KEEP: Edit = (0, "")
# Irregular verbs of which the treebanks lack a form, or give one a wrong lemma.
_IRREGULAR = """
    arise arose arisen, bear bore borne, bend bent, bind bound, bite bit bitten, bleed bled,
    blow blew blown, breed bred, cling clung, creep crept, dig dug, fight fought, flee fled,
    forbid forbade forbidden, foresee foresaw foreseen, freeze froze frozen, hide hid hidden,
    lend lent, mislead misled, overcome overcame, oversee oversaw overseen, overtake overtook
    overtaken, overthrow overthrew overthrown, rebuild rebuilt, repay repaid, retake retook retaken,
    ride rode ridden, ring rang rung, shake shook shaken, shrink shrank shrunk, sing sang sung,
    sink sank sunk, slay slew slain, slide slid, speed sped, spin spun,
    spring sprang sprung, steal stole stolen, wed wed,
    strike struck, swear swore sworn, sweep swept, swim swam swum, swing swung, tear tore torn,
    undergo underwent undergone, undertake undertook undertaken, uphold upheld, wake woke woken,
    weep wept, withdraw withdrew withdrawn, withhold withheld, withstand withstood"""


def learn_lemmas(sentences: Iterable[Sentence]) -> LemmaTable:
    lemmas: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word, xpos, lemma in zip(sentence.words, sentence.xpos, sentence.lemmas, strict=True):
            if lemma != "_":
                lemmas[xpos, normal_form(word, xpos)][lemma] += 1
    edits: dict[str, dict[str, Edit]] = defaultdict(dict)
    for (xpos, form), counts in lemmas.items():
        lemma, seen = counts.most_common(1)[0]
        shared = len(commonprefix([form, lemma]))  # noqa: RUF071 - words, not paths
        edit = (len(form) - shared, lemma[shared:])
        inflected = xpos in ("NNS", "NNPS", "JJR", "JJS") or xpos.startswith("VB")
        # The treebanks correct typos in their lemmas; one sighting is not enough to copy that.
        edits[xpos]["^" + form] = edit if inflected or seen > 2 else KEEP
    verbs = {
        counts.most_common(1)[0][0] for (xpos, _), counts in lemmas.items() if xpos[:2] == "VB"
    }
    for verb, *forms in (entry.split() for entry in _IRREGULAR.split(",")):
        for xpos, form in product(("VBD", "VBN"), forms):
            edits[xpos]["^" + form] = len(form), verb
    # The past tense and the participle are often one form, and the tagger confuses them.
    for seen, unseen in (("VBD", "VBN"), ("VBN", "VBD")):
        edits[unseen] = edits[seen] | edits[unseen]
    for verb in sorted(verbs):
        for xpos, form, edit in _regular_forms(verb):
            edits[xpos].setdefault("^" + form, edit)
    return {xpos: _rules(words, "", KEEP) for xpos, words in edits.items()}


def _regular_forms(verb: str) -> list[tuple[str, str, Edit]]:
    """Forms that the treebanks may lack. No ending tells "ruled" from "hauled"."""
    if verb.endswith("e"):
        past, past_edit, present = verb + "d", (1, ""), (verb[:-1] + "ing", (3, "e"))
    elif re.search(r"(?:[^aeiou]{2}|[aeiou]{2}[^aeiou])$", verb) and not verb.endswith("y"):
        past, past_edit, present = verb + "ed", (2, ""), (verb + "ing", (3, ""))
    else:  # its last letter may double or change
        return []
    return [("VBD", past, past_edit), ("VBN", past, past_edit), ("VBG", *present)]


def _rules(words: dict[str, Edit], ending: str, inherited: Edit) -> dict[str, Edit]:
    """Rules for the words that share an ending, where they differ from a shorter ending's."""
    edit, votes = Counter(words.values()).most_common(1)[0]
    whole = ending.startswith("^")
    general = votes >= 2 and ending and edit[0] <= len(ending)
    rules = {ending: edit} if edit != inherited and (whole or general) else {}
    inherited = rules.get(ending, inherited)
    if whole or set(words.values()) == {inherited}:
        return rules
    groups: dict[str, dict[str, Edit]] = defaultdict(dict)
    for word, own in words.items():
        groups[word[-len(ending) - 1 :]][word] = own
    for longer, members in groups.items():
        rules |= _rules(members, longer, inherited)
    return rules

"""The terms that a document defines, and the parties to a case: "Acme Corp. (“the Seller”)"."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from tlink.english.names import BODIES, PARTIES, plain_words, read_name
from tlink.parser.entities.mentions import NAME, PRONOUN, EntityMention, Referent
from tlink.parser.entities.spellings import Spelling
from tlink.parser.entities.weights import ORGANISATION, OTHER

# What may stand between a name and its term: ", a Delaware corporation" or ", as agent".
_DEFINITION = re.compile(
    r"""\.?(?:,\s+(?:an?|as)\s[^()"“;,]{3,70}?,?|,?\s+and\s+its\s[a-z\s-]{0,30}subsidiaries)?
    \s*\((?P<terms>[^()]{2,160})\)""",
    re.VERBOSE,
)
_QUOTED = re.compile(r"""(?:["“]|``)\s*([^"“”]{1,40}?)[,.]?\s*(?:["”]|'')""")
_UNQUOTED = re.compile(r"(?:hereinafter,?\s+|the\s+)*([A-Z][\w&.-]*(?:\s[A-Z][\w&.-]*){0,2})")
_OF_SEVERAL = re.compile(r"\b(?:collectively|together|each|jointly|individually)\b")
_OURS = frozenset({"we", "us", "our"})
_PARTY = "|".join(sorted(PARTIES))
# A caption's "Ann Lee, Plaintiff-Appellant,".
_CAPTION = re.compile(rf"\.?\s*,\s+((?:(?:{_PARTY})(?:\s*[-,/]\s*|\s*\.))+)", re.IGNORECASE)
_PLAIN_DETERMINERS = frozenset({"the", "this", "said"})

Term = tuple[str, ...]


def apply_terms(
    text: str,
    mentions: Sequence[EntityMention],
    spellings: Sequence[Spelling],
    cited: Collection[EntityMention],
) -> None:
    """Points the mentions of each term at what it stands for, if that is one and the same."""
    meanings: dict[Term, set[Referent]] = defaultdict(set)
    for spelling in spellings:
        for name in spelling.mentions:
            if name.referent and name.referent.is_named:
                for term in _defined(text, name):
                    meanings[term].add(name.referent)
    terms = {term: referent for term, (referent, *more) in meanings.items() if not more}
    for spelling in spellings:
        words = spelling.name.words
        if not spelling.sex and not spelling.name.ending and words in terms:
            for mention in spelling.mentions:
                mention.referent = terms[words]
        elif len(words) == 1 and words[0] in BODIES and words not in meanings:
            _apply_body(spelling, spellings)
    if ours := terms.get(("we",)):
        for mention in mentions:
            if mention.form is PRONOUN and mention.text in _OURS:
                mention.referent = ours
    _apply_parties(text, mentions, {mention.index for mention in cited})


def _defined(text: str, name: EntityMention) -> Iterator[Term]:
    """The terms in the brackets after a name. A term shows that an unknown name is of a body."""
    match = _DEFINITION.match(text, name.end)
    if not match or not name.referent or not _heads_its_phrase(name):
        return
    if _OF_SEVERAL.search(match["terms"]) and "subsidiaries" not in match[0]:
        return
    terms = _QUOTED.findall(match["terms"])
    if not terms and (plain := _UNQUOTED.fullmatch(match["terms"])):
        own, short = read_name(name.text), plain_words(plain[1])
        is_acronym = _is_acronym(plain[1], name.text)
        terms = [plain[1]] if is_acronym or set(short) <= {*own.words, "company"} else []
    for term in map(read_name, terms):
        if term.words and not (term.words[-1].endswith("s") and term.words[-1][:-1] in PARTIES):
            yield term.words


def _heads_its_phrase(name: EntityMention) -> bool:
    """Not "Acme" in "the sale of Acme (“the Deal”)", where the term may be the sale's."""
    match = name.relation == "nmod" and _QUOTED.search(
        " ".join(name.sentence.words[name.words.stop : name.words.stop + 8])
    )
    if not match:
        return True
    term, own = plain_words(match[1]), read_name(name.text)
    is_fitting = not {*own.words, *BODIES, "company", "we"}.isdisjoint(term)
    return is_fitting or _is_acronym(match[1], name.text)


def _is_acronym(term: str, name: str) -> bool:
    """Whether its capitals come in the name in order, as those of "(TEXAS)" seldom do."""
    letters = iter(name.upper())
    return term.isupper() and all(char in letters for char in term if char.isalpha())


def _apply_body(short: Spelling, spellings: Sequence[Spelling]) -> None:
    """ "The Commission" is the only commission that the document has named before."""
    (word,) = short.name.words
    full = [each for each in spellings if word in each.name.words and each is not short]
    if word != "court" and len({each.referent for each in full}) == 1 and full[0].mentions:
        words = full[0].name.words
        if words[words.index(word) + 1 :][:1] not in ((), ("of",), ("for",), ("on",)):
            return  # an "Assembly Committee" is not the Assembly
        first = full[0].mentions[0]
        if first.referent and first.referent.kind == ORGANISATION:
            for mention in short.mentions:
                if mention.start > first.start and mention.word_before() == "the":
                    mention.referent = first.referent


def _apply_parties(text: str, mentions: Sequence[EntityMention], citing: set[int]) -> None:
    """ "Plaintiff" is whoever is so called, if only one is and nothing says "plaintiffs"."""
    uses = [mention for mention in mentions if mention.text.lower().rstrip("s") in PARTIES]
    if not uses:
        return
    called: dict[str, set[Referent | None]] = defaultdict(set)
    for mention in mentions:
        if mention.form is NAME and mention.referent and mention.referent.is_named:
            for party in _parties_of(text, mention):
                called[party.rstrip("s")].add(None if party.endswith("s") else mention.referent)
    for use in uses:
        if use.text.lower().endswith("s"):
            called[use.text.lower()[:-1]].add(None)
    for use in uses:
        referent, *more = called.get(use.text.lower()) or [None]
        if referent and not more and referent.kind != OTHER and _is_this_case(use, citing):
            use.referent = referent


def _parties_of(text: str, name: EntityMention) -> Iterator[str]:
    words, heads, before = {name.title, *name.descriptions}, name.sentence.heads, name.words[0] - 1
    if name.title or (before >= 0 and _is_attached(name, before, heads)):
        words.add(name.word_before())
        words.update([name.word_before(3)] * (name.word_before(2) == "-"))  # "plaintiff-appellant"
    yield from (word for word in words if word.rstrip("s") in PARTIES)
    # Not the college of "Ann Lee, as a member of the College, Plaintiff".
    last = name.word_before()
    is_in_a_phrase = last == "," or (last.isalpha() and last not in ("v", "vs"))
    caption = None if is_in_a_phrase else _CAPTION.match(text, name.end)
    if caption and caption[1][0].isupper():
        yield from plain_words(caption[1])


def _is_attached(name: EntityMention, word: int, heads: list[int]) -> bool:
    """Not "plaintiff" in "told plaintiff Lee had left"."""
    return heads[word] in name.words or word == name.head or word == heads[name.head]


def _is_this_case(use: EntityMention, citing: set[int]) -> bool:
    """Not a party to a cited case, nor any party at all: "a plaintiff must show"."""
    sentence = use.sentence
    determiners = {sentence.words[word].lower() for word in use.below("det")}
    if not determiners <= _PLAIN_DETERMINERS or use.below("amod", "compound"):
        return False
    if use.word_before() == "as":
        return False
    if not determiners:
        return use.index not in citing
    verb = sentence.heads[use.head]
    is_modal = any(tag == "MD" and sentence.heads[w] == verb for w, tag in enumerate(sentence.xpos))
    return not is_modal and citing.isdisjoint(range(use.index - 2, use.index + 2))

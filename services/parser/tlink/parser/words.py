"""Split text into words as the English Universal Dependencies treebanks do."""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise

from tlink.document import Sentence

# These lead into a name or a number, so their full stop never ends a sentence.
LEADING_ABBREVIATIONS = frozenset(
    """Mr Mrs Ms Mx Messrs Dr Drs Prof Rev Fr Hon Pres Gov Govs Sen Sens Rep Reps Gen Lt Col Maj
    Capt Cmdr Sgt Cpl Pvt Pfc Adm Brig Supt Insp Det Atty Mt Ft vs v cf approx ca c e.g i.e
    pp cert viz""".lower().split()
)
# These may stand last in a sentence.
_OTHER_ABBREVIATIONS = """Inc Corp Co Cos Ltd Bros Jr Sr Esq St Ave Blvd Rd Dept Univ Assn etc al
    Ph.D Jan Feb Apr Jun Jul Aug Sep Sept Oct Nov Dec Tue Tues Thu Thur Thurs Fri
    Ala Ariz Calif Colo Conn Fla Ga Ind Kan Ky Md Mich Minn Mo Mont Neb Nev Okla Tenn Tex Va Vt Wis
    Wyo"""
# Ordinary words unless they are capitalised.
_CAPITALISED_ABBREVIATIONS = """Mar Mon Wed Sat Sun Ark Del Ill La Mass Miss Ore Pa Wash
    Admin Assoc Assocs Auth Bankr Bd Cal Cir Civ Cnty Cong Const Constr Crim Ct Ctr Dist Educ Elec
    Enters Evid Hosp Indus Ins Mfg Mgmt Mut Pharm Proc Prods Ry Sav Serv Servs Sess Stat Supp Sys
    Transp Util"""
# Abbreviations only inside a citation, where a number or another abbreviation follows.
_IN_CITATIONS = "Am Ann App Br Comp Doc Ed Ex Exh Fed Id Me Op Pub Reg Rptr Sup Super Tr"
_BEFORE_NUMBERS = "no nos vol fig figs art sec ch p b d mar n nn tit para paras pt cl"
_PREFIXES = """anti bi co counter de e ex inter intra mid mini mis multi neo non over pan post pre
    pro re semi sub trans tri ultra un under vice"""


def _any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda w: (-len(w), w)))) + ")"


_ABBREVIATION = _any_of([*LEADING_ABBREVIATIONS, *_OTHER_ABBREVIATIONS.split()])
# "2022/23" is two years, like "2022-23", and "2016/679" is one number.
_NEXT_YEAR = "|".join(rf"{digit}(?=/(?:\d\d)?\d{(digit + 1) % 10}\b(?!/))" for digit in range(10))
_LETTER = r"[^\W\d_]"
# Combining accents and soft hyphens belong to their word.
_INNER = r"[\w\u0300-\u036f\u00ad]"
_CLITIC = r"(?i:n['’]t|['’](?:s|re|ve|ll|d|m))\b"
_INVISIBLE = r"\s\x00-\x1f\x7f\u200b-\u200f\u2060\ufeff"

_WORD = re.compile(
    rf"""
    (?=[^{_INVISIBLE}])(
    # Most words, quickly. "Cannot", "gonna" and "gotta" are two.
    [A-Za-z]++(?=[\s");]|[,:]\s)(?<!(?i:not|nna|tta)) | [,"()] | [.!?]+ | -+ | \d++(?=\s|,\s)
  | (?i:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'”’]
  | \w[\w.+-]{{0,63}}+@\w[\w-]*(?:\.\w[\w-]*)+
  | {_CLITIC}
  | (?i:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))
  | (?:[A-Z][a-z]{{0,3}}\.){{1,3}}(?:[23]d|[45]th)\b                        # F.3d, N.E.2d
  | (?:[A-Za-z]\.){{2,}}(?!{_LETTER}{{2}}) | (?:[A-Z]\.)+[A-Z]\b | (?i:[ap]\.m)\b
  | (?={_LETTER}{{1,9}}+\.)(?:
        (?i:{_ABBREVIATION})\.(?!\.)
      | {_any_of(_CAPITALISED_ABBREVIATIONS.split())}\.(?!\.)
      | (?i:{_any_of(_BEFORE_NUMBERS.split())})\.(?=\s{{0,9}}\d)
      | {_any_of(_IN_CITATIONS.split())}\.
        (?=\s{{0,9}}(?:[\d§¶]|at\s|tit\.|ch\.|(?!M[rs])[A-Z][a-z]{{0,4}}\.))
    )
  | [A-Z]\.(?=\s)
  | \d{{4}}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?(?!\d)
  | \d\d?-(?:\d\d?|[A-Za-z]{{3}})-(?:\d{{4}}|\d\d)\b
  | (?:\d{{3}}-)?\d{{3}}-\d{{4}}\b
  | ['’]\d\ds?\b | \d{{3}}0['’]s\b
  | (?:1[5-9]|20)\d(?:{_NEXT_YEAR})
  | \d+(?:[.,:/]\d+)*(?:(?i:st|nd|rd|th|s)\b|[QH]\d*\b)?
  | \w[\w-]{{0,63}}+\.(?:com|org|net|edu|gov|html?|pdf|docx?|xlsx?|jpg|txt)\b
  | [A-Z]{{1,2}}&[A-Z]\b | [A-Z]{{1,2}}\$
  | (?:(?={_LETTER}{{1,9}}+-)(?i:{_any_of(_PREFIXES.split())})-(?={_LETTER}))?
    {_LETTER}(?:(?!{_CLITIC})(?:{_INNER}|['’](?={_LETTER})))*
  | [:;]-?[()DP](?!\w) | `` | '' | _+ | =+ | \*+
  | [^{_INVISIBLE}][\ufe0f\U0001f3fb-\U0001f3ff]*
    )
    """,
    re.VERBOSE,
)


def split_words(text: str, cuts: Iterable[int] = ()) -> Sentence:
    """The text's words, as if in one sentence. None reaches across an offset in `cuts`."""
    pieces = [""]  # gaps and words by turns
    for start, end in pairwise(sorted({0, *cuts, len(text)})):
        gap, *rest = _WORD.split(text[start:end])
        pieces[-1] += gap
        pieces += rest
    ends = list(accumulate(map(len, pieces)))
    return Sentence(pieces[1::2], ends[:-1:2], ends[1::2])

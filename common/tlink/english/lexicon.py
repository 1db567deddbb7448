"""Word lists: what negates, what reports, and what keeps an event from being a plain fact."""

from tlink.document.model import Status


def _table(**words: str) -> dict[str, Status]:
    return {word: Status(status) for status, listed in words.items() for word in listed.split()}


# Auxiliaries, adverbs, determiners, adjectives and conjunctions that depend on the event.
MODIFIERS = _table(
    negated="""not n't nt never no neither nor without cannot almost nearly instead cancelled
        canceled aborted abandoned postponed foiled""",
    denied="wrongly falsely mistakenly incorrectly erroneously",
    conditional="if unless provided providing assuming lest",
    alleged="allegedly reportedly supposedly purportedly alleged suspected supposed rumored",
    possible="""may might could can ca maybe perhaps possibly probably likely unlikely apparently
        presumably whether possible potential probable""",
    attempted="attempted",
    planned="""will 'll wo shall should must ought please planned proposed scheduled expected
        upcoming forthcoming future pending""",
)
# What a word says of the event that is its complement: "denied paying", "plans a strike".
GOVERNORS = _table(
    denied="deny denial dispute refute reject dismiss contest false untrue",
    negated="""fail failure refuse refusal decline forget neglect unable inability avoid avert
        prevent cancel scrap postpone abandon foil thwart block ban bar prohibit forbid pretend
        impossible yet""",
    alleged="""claim allege allegation accuse accusation charge indict suspect suspicion rumor
        rumour insist argue contend assert maintain""",
    possible="""believe belief think fear doubt suggest speculate seem appear likely unlikely
        possible possibility chance risk consider wonder assume imagine worry threaten
        threat warn""",
    attempted="try attempt seek effort bid struggle",
    planned="""plan schedule slate intend expect hope want wish propose proposal promise pledge vow
        aim prepare predict forecast anticipate demand urge request recommend await due suppose""",
)
REPORTING = frozenset(
    """say tell announce report confirm add note state write explain show find reveal disclose admit
    acknowledge concede recall remember learn know discover realize realise conclude testify inform
    mention observe stress emphasize indicate mean see hear notice point quote declare rule regret
    reply continue comment determine establish prove certify attest verify news fact statement
    announcement""".split()
)
# "Managed to leave" says that someone left.
IMPLYING = frozenset(
    """manage begin start continue resume happen come force compel cause help use get make see hear
    watch prove turn first last second third only cease finish stop keep end able lead
    let""".split()
)
# These say nothing of an event that is their object: "rejected the offer", "charged a fee".
OF_CLAUSES_ONLY = frozenset(
    """reject dismiss contest dispute fail decline forget claim charge maintain appear seem argue
    try struggle refuse abandon block warn threaten insist think believe prepare bid
    assume""".split()
)
TAKING_BACK = frozenset({("call", "off"), ("rule", "out"), ("put", "off"), ("give", "up")})
BEFORE_A_PLAN = frozenset("is are was were due about set scheduled expected meant supposed".split())
BEFORE_A_VERB = frozenset("not n't never will shall should must may might could".split())
NOT_NEGATING = frozenset({"only", "just", "least", "surprisingly", "guilty"})
TIME_CLAUSES = frozenset({"when", "once", "after", "before", "until", "while", "as"})
TAKING_PLACE = frozenset({"take", "happen", "occur", "hold", "begin", "start", "go"})
# "A quake struck" and "a fire broke out" tell just the quake and the fire.
OF_A_HAPPENING = frozenset({"occur", "happen", "erupt", "hit", "strike", "break out"})
NOBODY = frozenset({"nobody", "nothing", "none", "neither"})

# The classifier hashes the next two into its models. Raise `Kernel.version` if they change.
NEGATIONS = frozenset({"not", "n't", "n’t", "never"})
VERB_KINDS = {
    lemma: kind
    for kind, lemmas in {
        "report": "say tell add report announce note state explain declare write quote cite "
        "confirm disclose comment describe acknowledge insist claim argue warn admit deny decline "
        "testify recall suggest indicate show stress",
        "intend": "expect plan hope intend schedule want aim seek propose predict forecast "
        "anticipate project estimate due slate set promise pledge vow prepare need likely",
        "commit": "agree decide offer order ask urge call vote approve sign try attempt threaten",
        "begin": "begin start open launch resume",
        "end": "end stop finish complete expire close",
        "last": "continue remain stay keep hold own have be believe think know live include",
        "change": "rise fall increase drop climb jump gain grow surge plunge slip soar compare",
    }.items()
    for lemma in lemmas.split()
}

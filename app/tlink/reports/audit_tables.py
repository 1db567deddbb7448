"""An audit's tables, for the terminal and the page alike."""

from collections import defaultdict

from tlink.protocols.audit import FINDING_KINDS, Audit, Finding, MentionSummary

Table = tuple[list[str], list[list[object]]]
"""A header and its rows."""


def overview(audit: Audit) -> Table:
    """Inel & Aroyo's Tables 1 and 2, with a column for each corpus."""
    summaries = audit.summaries
    rows: list[list[object]] = [
        ["Documents", *(summary.documents for summary in summaries)],
        ["Sentences", *(summary.sentences for summary in summaries)],
        ["Words", *(summary.words for summary in summaries)],
    ]
    for name, group in (
        ("event", [summary.events for summary in summaries]),
        ("time", [summary.times for summary in summaries]),
    ):
        rows += [
            [f"{name.title()}s", *(mentions.count for mentions in group)],
            [f"Sentences with {name}s", *(mentions.sentences for mentions in group)],
            [f"{name.title()}s per such sentence", *(m.count / (m.sentences or 1) for m in group)],
            [f"Distinct {name} tokens", *(mentions.distinct_tokens for mentions in group)],
            [f"Distinct {name} lemmas", *(mentions.distinct_lemmas for mentions in group)],
        ]
    return ["", *(summary.name for summary in summaries)], rows


def coverage(mentions: MentionSummary, most: int) -> Table:
    rows: list[list[object]] = [[c.pos, c.words, c.marked, c.share] for c in mentions.coverage]
    return ["POS", "Words", "Marked", "Share"], rows[:most]


def completeness(mentions: MentionSummary, most: int) -> Table:
    """Table 4: all parts of speech together, and the `most` commonest."""
    header = ["POS", "Tokens", "Share", "Lemmas", "Share"]
    header += ["Distinct tokens", "Share", "Distinct lemmas", "Share"]
    return header, [
        [
            row.pos,
            *(row.tokens.unmarked, row.tokens.unmarked_share),
            *(row.lemmas.unmarked, row.lemmas.unmarked_share),
            *(row.tokens.distinct, row.tokens.distinct_share),
            *(row.lemmas.distinct, row.lemmas.distinct_share),
        ]
        for row in mentions.completeness[: most + 1]
    ]


def by_kind(audit: Audit) -> dict[str, list[Finding]]:
    """The findings under their titles."""
    groups = defaultdict(list)
    for finding in audit.findings:
        groups[FINDING_KINDS.get(finding.kind, finding.kind)].append(finding)
    return groups

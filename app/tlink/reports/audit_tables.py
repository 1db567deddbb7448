"""An audit's tables, for the terminal and the page alike."""

from collections import defaultdict
from collections.abc import Iterator

from tlink.protocols.audit import FINDING_KINDS, Audit, Finding, MentionSummary
from tlink.reports.layout import Part, Table

_CONTEXT = 36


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
    return Table(["", *(summary.name for summary in summaries)], rows)


def coverage(mentions: MentionSummary, most: int) -> Table:
    """The share of each part of speech that is marked, for the `most` commonest."""
    rows: list[list[object]] = [[c.pos, c.words, c.marked, c.share] for c in mentions.coverage]
    return Table(["POS", "Words", "Marked", "Share marked"], rows[:most])


def completeness(mentions: MentionSummary, most: int) -> Table:
    """Table 4: all parts of speech together, and the `most` commonest."""
    header = ["POS", "Tokens", "Of token uses", "Lemmas", "Of lemma uses"]
    header += ["Distinct tokens", "Of marked tokens", "Distinct lemmas", "Of marked lemmas"]
    rows = [
        [
            row.pos,
            *(row.tokens.unmarked, row.tokens.unmarked_share),
            *(row.lemmas.unmarked, row.lemmas.unmarked_share),
            *(row.tokens.distinct, row.tokens.distinct_share),
            *(row.lemmas.distinct, row.lemmas.distinct_share),
        ]
        for row in mentions.completeness[: most + 1]
    ]
    return Table(header, rows)


def by_kind(audit: Audit) -> dict[str, list[Finding]]:
    """The findings under their titles."""
    groups = defaultdict(list)
    for finding in audit.findings:
        groups[FINDING_KINDS.get(finding.kind, finding.kind)].append(finding)
    return groups


def audit_parts(audit: Audit, top: int) -> Iterator[Part]:
    """The tables, and the first `top` findings of each kind."""
    whole = audit.summaries[-1]
    yield overview(audit)
    for name, mentions in (("events", whole.events), ("times", whole.times)):
        if mentions.count:
            yield from ("", f"Words in {name}, by part of speech", coverage(mentions, 4))
            yield from ("", f"Unmarked uses of what is marked as {name} elsewhere")
            yield completeness(mentions, 4)
    for title, findings in by_kind(audit).items():
        yield from ("", f"{title}: {len(findings):,}")
        for finding in findings[:top]:
            yield from _finding_lines(finding)
    if not audit.findings:
        yield from ("", "No findings.")


def _finding_lines(finding: Finding) -> Iterator[str]:
    score = "" if finding.score is None else f", score {finding.score:.2f}"
    yield f"  {_short(finding.text)}: {finding.detail}{score}"
    for place in finding.places:
        before = f"…{place.before[-_CONTEXT:]}" if len(place.before) > _CONTEXT else place.before
        quoted = f"{before}[{_short(place.text)}]{_short(place.after)}"
        yield f"    {place.document}, sentence {place.sentence}: {quoted}"


def _short(text: str) -> str:
    return f"{text[:_CONTEXT]}…" if len(text) > _CONTEXT else text

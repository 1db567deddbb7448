"""The audit of TempEval-3's Gold and Platinum sets, against Inel & Aroyo's figures."""

import random
from statistics import mean

from tlink.cli.output import print_table
from tlink.crowd.audit.auditor import Auditor
from tlink.crowd.audit.marked import EVENT, mark_up
from tlink.crowd.audit.omissions import omissions
from tlink.document.unmarked import unmarked, with_mentions
from tlink.formats.corpus import read_corpus
from tlink.parser.parser import Parser
from tlink.protocols.audit import NamedCorpus
from training.corpora import DATA, is_development

GOLD = [DATA / "tempeval3" / "timebank", DATA / "tempeval3" / "aquaint"]
PLATINUM = DATA / "tempeval3" / "platinum"
SEEDS = range(5)


class RememberingParser:
    """The audit parses the bare text, so removing events from a corpus changes no parse."""

    def __init__(self, documents):
        self._parsed = {parsed.id: parsed for parsed in Parser().parse([*map(unmarked, documents)])}

    def parse(self, documents, **options):
        return [self._parsed[document.id] for document in documents]


def tables(gold, platinum, parser):
    corpora = [NamedCorpus("Gold", gold), NamedCorpus("Platinum", platinum, test=True)]
    audit = Auditor(parser).audit(corpora)
    rows = []
    papers = ((256, 3953, 11129, 1822, 2883, 1871, 630, 623), (20, 273, 746, 138, 537, 440, 94, 94))
    for summary, paper in zip(audit.summaries, papers, strict=False):
        events, times = summary.events, summary.times
        ours = {
            "documents": summary.documents,
            "sentences": summary.sentences,
            "events": events.count,
            "times": times.count,
            "distinct event tokens": events.distinct_tokens,
            "distinct event lemmas": events.distinct_lemmas,
            "distinct time tokens": times.distinct_tokens,
            "distinct time lemmas": times.distinct_lemmas,
        }
        rows += [
            (f"{summary.name} {k}", p, v) for (k, v), p in zip(ours.items(), paper, strict=True)
        ]
    every = audit.summaries[1].events.completeness[0]
    rows += [
        ("Table 4 unmarked tokens", 287, every.tokens.unmarked),
        ("Table 4 unmarked lemmas", 476, every.lemmas.unmarked),
        ("Table 4 distinct tokens", 74, every.tokens.distinct),
        ("Table 4 distinct lemmas", 90, every.lemmas.distinct),
    ]
    print_table(
        ["Count", "Paper", "Ours", "Difference"],
        [(name, paper, ours, f"{ours / paper - 1:+.1%}") for name, paper, ours in rows],
    )
    conflicts = [finding.text for finding in audit.findings if finding.kind == "type-conflict"]
    print(f"\nType conflicts (the paper's: season, tenure, election): {', '.join(conflicts)}\n")


def hits_among_omissions(gold, parser, seed):
    """For each ranked omission, its document and whether it is an event that was removed."""
    events = [(document.id, event.id) for document in gold for event in document.events]
    removed = set(random.Random(seed).sample(events, round(0.05 * len(events))))
    thinned = [
        with_mentions(d, [e for e in d.events if (d.id, e.id) not in removed], d.times)
        for d in gold
    ]
    missing = {d.id: [e for e in d.events if (d.id, e.id) in removed] for d in gold}
    counts = {name: len(own) for name, own in missing.items()}
    hits = []
    for _, (sentence, words) in omissions(mark_up("Gold", thinned, parser), EVENT, least=0.05):
        (start, end), own = sentence.span(words), missing[sentence.document.id]
        found = next((event for event in own if event.start < end and start < event.end), None)
        hits.append((sentence.document.id, found is not None))
        if found:
            own.remove(found)
    return hits, counts


def recovery(gold, parser):
    runs = [hits_among_omissions(gold, parser, seed) for seed in SEEDS]
    rows = []
    for name, wanted in (("All of Gold", bool), ("Documents the parser never saw", is_development)):
        figures = []
        for hits, counts in runs:
            own = [hit for document, hit in hits if wanted(document)]
            count = sum(n for document, n in counts.items() if wanted(document))
            page = round(count / 11)  # 50 of the whole corpus's 556
            shares = (mean(own[:page]), sum(own[:count]) / count, sum(own[: 2 * count]) / count)
            figures.append((count, *shares))
        count, *shares = map(mean, zip(*figures, strict=True))
        rows.append((name, round(count), *map(float, shares)))
    print(f"5% of events removed, mean of {len(runs)} seeds")
    print_table(["", "Removed (n)", "Precision of top n/11", "Found in top n", "in top 2n"], rows)


def main():
    gold, platinum = read_corpus(GOLD).documents, read_corpus([PLATINUM]).documents
    parser = RememberingParser([*gold, *platinum])
    tables(gold, platinum, parser)
    recovery(gold, parser)


if __name__ == "__main__":
    main()

"""Documents that two corpora share, whatever they are named and however they are tokenised."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from tlink.crowd.audit.marked import AuditedSentence
from tlink.formats.corpora.merge import plain_words
from tlink.protocols.audit import Finding

_RUN = 6
_LEAST_SHARE = 0.5


def shared_documents(
    sentences: Sequence[AuditedSentence], tests: Collection[str]
) -> Iterator[Finding]:
    """Two documents are one if half of the shorter one's six-word runs are in the other."""
    # For each corpus, the first document in which each run occurs, known by its first sentence.
    owners: dict[str, dict[int, AuditedSentence]] = defaultdict(dict)
    sizes: dict[AuditedSentence, int] = {}
    for first in (sentence for sentence in sentences if sentence.number == 1):
        words = plain_words(first.document.text)
        runs = {hash(tuple(words[i : i + _RUN])) for i in range(max(len(words) - _RUN, 0) + 1)}
        sizes[first] = len(runs)
        for corpus, earlier in owners.items():
            if corpus == first.corpus:
                continue
            shared = Counter(earlier[run] for run in runs if run in earlier)
            for other, count in shared.most_common(1):
                if (share := count / min(len(runs), sizes[other])) >= _LEAST_SHARE:
                    leak = (corpus in tests) != (first.corpus in tests)
                    detail = f"{share:.0%} the same as {other.document.id} in {corpus}"
                    detail += ", so the test set is not unseen" if leak else ""
                    places = [first.place(), other.place()]
                    yield Finding("shared-document", first.document.id, detail, places)
        own = owners[first.corpus]
        own.update(dict.fromkeys(runs.difference(own), first))

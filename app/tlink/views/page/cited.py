"""Cuts a page's data down to what its entries cite, so that the page can be shared."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace

from tlink.views.page.data import PageDocument, PageRow

_GAP = "\n\n[…]\n\n"


def keep_cited(papers: list[PageDocument], rows: list[PageRow]) -> list[PageDocument]:
    """The cited documents, with only the cited sentences and the words that their dates rest on.

    The rows are changed to point into these. They lose their notes and their reviewers' names.
    """
    cited: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for place in (place for row in rows for place in row.places):
        cited[place.document] += zip(place.offsets[::2], place.offsets[1::2], strict=True)
    excerpts = {number: _Excerpt(papers[number], cited[number]) for number in sorted(cited)}
    numbers = {old: new for new, old in enumerate(excerpts)}
    for row in rows:
        row.places = [
            place._replace(
                document=numbers[place.document],
                offsets=list(map(excerpts[place.document].offset, place.offsets)),
            )
            for place in row.places
        ]
        row.review = row.review and replace(row.review, notes=[], by=[], decisions=[])
    return [excerpt.paper for excerpt in excerpts.values()]


class _Excerpt:
    """`paper` holds these spans of a document, with a mark where text was left out."""

    def __init__(self, whole: PageDocument, spans: list[tuple[int, int]]) -> None:
        runs: list[list[int]] = []
        for start, end in sorted(spans):
            if runs and not whole.text[runs[-1][1] : start].strip():
                runs[-1][1] = max(runs[-1][1], end)
            elif start < end:
                runs.append([start, end])
        self._starts, self._moves, length = [0], [0], 0
        for start, end in runs:
            self._starts.append(start)
            self._moves.append(length - start)
            length += end - start + len(_GAP)
        text = _GAP.join(whole.text[start:end] for start, end in runs)
        self.paper = PageDocument(whole.name, text, whole.date, whole.date_source)

    def offset(self, old: int) -> int:
        return old + self._moves[bisect_right(self._starts, old) - 1]

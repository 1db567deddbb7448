"""What a crowd made of a corpus's sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tlink.document.model import Document
from tlink.protocols.items import NONE, ItemSpan, Kind
from tlink.protocols.tasks import ItemResult
from tlink.runtime.errors import InputError

ELSEWHERE = "scored sentences of other documents"


@dataclass(frozen=True, slots=True)
class Verdict:
    """The scores, from 0 to 1, of the events or of the times in one sentence of a document.

    Offsets are the document's. `unplaced` are the scores of labels that were not found in its text.
    """

    document: str
    kind: Kind
    sentence: ItemSpan
    scores: dict[ItemSpan, float]
    unplaced: tuple[float, ...] = ()


def item_id(kind: Kind, document: str, offset: int) -> str:
    """The id under which the sentence at this offset goes out to the crowd."""
    return f"{kind}:{offset}:{document}"


def origin_of(identifier: str) -> tuple[Kind, str, int]:
    """What `item_id` was given."""
    if not (parts := re.fullmatch(r"(?s)(events|times):([0-9]{1,9}):(.*)", identifier)):
        raise InputError(f"the item {identifier[:60]!r} is not from `tlink repair candidates`")
    return Kind(parts[1]), parts[3], int(parts[2])


def verdicts_of_results(
    results: Iterable[ItemResult], documents: Sequence[Document]
) -> tuple[list[Verdict], Counter[str]]:
    """The verdicts on these documents' sentences, and how many results gave none, by reason."""
    texts = {document.id: document.text for document in documents}
    verdicts, skipped = [], Counter[str]()
    for result in results:
        text, (kind, name, offset) = result.item.text, origin_of(result.item.id)
        if name not in texts:
            skipped[ELSEWHERE] += 1
        elif not texts[name].startswith(text, offset):
            raise InputError(f"{name} has changed since its sentence at offset {offset} went out")
        elif not result.judgments:
            skipped["sentences that nobody judged"] += 1
        else:
            spans = {ItemSpan.from_label(k): v for k, v in result.scores.items() if k != NONE}
            scores = {
                ItemSpan(offset + s.start, offset + s.end): score for s, score in spans.items()
            }
            verdicts.append(Verdict(name, kind, ItemSpan(offset, offset + len(text)), scores))
    return verdicts, skipped


def trimmed(span: ItemSpan, text: str) -> ItemSpan:
    """The span without the white space at its ends, unless it holds nothing else."""
    part = text[span.start : span.end]
    start = span.end - len(part.lstrip())
    return ItemSpan(start, start + len(part.strip())) if part.strip() else span

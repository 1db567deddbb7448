"""How well tlink finds GUM's people and organisations, and resolves its subject pronouns.

python -m benchmarks.who [dev]

tlink gets GUM's sentences and words, and makes its own trees. A pronoun is resolved if it is a
mention of an entity. That is right if the annotators chained it with the entity's name.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator

from tlink.document import Document
from tlink.document.model import Entity
from tlink.parser.parser import Parser
from training.entities.gum import Annotated, Marked, read_gum

PRONOUNS = ("he", "she", "they", "it")
SOMEONE = ("person", "organization")
SPOKEN = frozenset({"conversation", "court", "vlog"})
"""The genres that are transcripts of unprepared talk."""
ROWS = ("he, she", "they, it: people and organisations", "they, it: other things, or nothing")


def outcomes(gold: Annotated, parsed: Document) -> Iterator[tuple[str, bool | None]]:
    """Each pronoun's row, and whether it is rightly resolved: None if it is not resolved."""
    sentences = gold.document.sentences
    own = {(m.index, m.head): m for m in reversed(gold.marked)}
    chains: dict[str, list[Marked]] = defaultdict(list)
    for marked in gold.marked:
        chains[marked.chain].append(marked)
    entities: dict[int, list[Entity]] = defaultdict(list)
    for entity in parsed.entities:
        for span in entity.mentions:
            entities[span.start].append(entity)
    for index, sentence in enumerate(sentences):
        for word, form in enumerate(map(str.lower, sentence.words)):
            if form in PRONOUNS and sentence.deprels[word].startswith(("nsubj", "expl")):
                mention, found = own.get((index, word)), entities[sentence.starts[word]]
                is_someone = mention and mention.kind in SOMEONE
                row = ROWS[0] if form in PRONOUNS[:2] else ROWS[1 if is_someone else 2]
                chain = chains[mention.chain] if mention else []
                right = (_is_in(gold.document, each, chain, len(found) > 1) for each in found)
                yield row, all(right) if found else None


def _is_in(document: Document, entity: Entity, chain: list[Marked], is_member: bool) -> bool:
    """Whether the chain has a place where the text spells the entity's name."""
    name = entity.name.lower()
    spelled = {s: " ".join(document.text[s.start : s.end].lower().split()) for s in entity.mentions}
    naming = [span for span, words in spelled.items() if name == words]
    for span in naming or [span for span, words in spelled.items() if name.endswith(f" {words}")]:
        for marked in chain:
            sentence = document.sentences[marked.index]
            words = marked.words if is_member else _head_words(marked, sentence.deprels)
            if any(span.start <= sentence.starts[word] < span.end for word in words):
                return True
    return False


def _head_words(marked: Marked, deprels: list[str]) -> list[int]:
    """The head, and the name that follows it in "President Ann Lee"."""
    words = [marked.head]
    while words[-1] + 1 in marked.words and deprels[words[-1] + 1] == "flat":
        words.append(words[-1] + 1)
    return words


def names(gold: Annotated, parsed: Document) -> Iterator[tuple[bool, bool]]:
    """For each mention that a proper noun heads: is it of someone to GUM, and to tlink?"""
    spans = (span for entity in parsed.entities if entity.is_named for span in entity.mentions)
    covered = {offset for span in spans for offset in range(span.start, span.end)}
    for marked in {(m.index, m.head): m for m in reversed(gold.marked)}.values():
        sentence = gold.document.sentences[marked.index]
        if sentence.upos[marked.head] == "PROPN":
            yield marked.kind in SOMEONE, sentence.starts[marked.head] in covered


def report(counts: Counter[tuple[str, bool | None]]) -> None:
    print("| Subject pronouns | Count | Resolved | Of those, right |\n|---|---|---|---|")
    groups = {row: [row] for row in ROWS} | {"The first two": list(ROWS[:2]), "All": list(ROWS)}
    for label, rows in groups.items():
        right, wrong, left = (sum(counts[row, o] for row in rows) for o in (True, False, None))
        resolved, total = right + wrong, right + wrong + left
        shares = f"{resolved} ({resolved / total:.0%}) | {right} ({right / max(resolved, 1):.0%})"
        print(f"| {label} | {total} | {shares} |")


if __name__ == "__main__":
    documents = list(read_gum(sys.argv[1] if len(sys.argv) > 1 else "test"))
    results = Parser().parse([gold.bare for gold in documents])
    pairs = list(zip(documents, results, strict=True))
    named = Counter(each for pair in pairs for each in names(*pair))
    right, wrong, missed = named[True, True], named[False, True], named[True, False]
    print(f"Names of people and organisations: {right + missed}")
    print(f"Precision {right / (right + wrong):.0%}, recall {right / (right + missed):.0%}")
    written = [pair for pair in pairs if pair[1].id.split("_")[1] not in SPOKEN]
    for title, some in (("All genres", pairs), ("Without transcripts of talk", written)):
        print(f"\n{title}: {len(some)} documents\n")
        report(Counter(outcome for pair in some for outcome in outcomes(*pair)))

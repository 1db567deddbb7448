"""How `tlink parse` shows a document."""

from collections.abc import Iterator
from dataclasses import replace

from tlink.cli.output import printable
from tlink.document import Document, Sentence
from tlink.document.pairs import Pair, pairs_of
from tlink.document.spans import by_sentence
from tlink.document.trees import path_tree, time_tree
from tlink.formats.jsonl import Record, to_record


def without_trees(document: Document) -> Document:
    return replace(
        document, sentences=[Sentence(s.words, s.starts, s.ends) for s in document.sentences]
    )


def parse_record(document: Document) -> Record:
    record = to_record(document)
    del record["links"]
    record["sentences"] = [
        {"start": sentence.start, "end": sentence.end, "words": list(_words(sentence))}
        for sentence in document.sentences
    ]
    record["pairs"] = [
        {
            "event": pair.event.id,
            "time": pair.time.id,
            "level": pair.level,
            "path_tree": str(path_tree(pair)),
            "time_tree": str(time_tree(pair)),
        }
        for pair in pairs_of(document)
    ]
    return record


def _words(sentence: Sentence) -> Iterator[Record]:
    """As in CoNLL-U, words count from 1 and the root's head is 0."""
    for index, word in enumerate(sentence.words):
        yield {
            "id": index + 1,
            "text": word,
            "start": sentence.starts[index],
            "end": sentence.ends[index],
            "lemma": sentence.lemmas[index],
            "upos": sentence.upos[index],
            "xpos": sentence.xpos[index],
            "head": sentence.heads[index] + 1,
            "deprel": sentence.deprels[index],
        }


def parse_text(document: Document) -> str:
    events = by_sentence(document.sentences, document.events)
    times = by_sentence(document.sentences, document.times)
    pairs: dict[str, list[Pair]] = {}
    for pair in pairs_of(document):
        pairs.setdefault(pair.time.id, []).append(pair)

    lines = [f"{document.id} ({document.date or 'no date'})"]
    for index, sentence in enumerate(document.sentences):
        lines += [
            "",
            f"{index + 1}. {' '.join(document.text[sentence.start : sentence.end].split())}",
        ]
        if index in events:
            lines.append(f"   events: {', '.join(event.text for event in events[index])}")
        for time in times.get(index, []):
            lines.append(f"   time: {time.text} = {time.type} {time.value or '(no value)'}")
            own = pairs.get(time.id, [])
            lines += [f"     time tree: {time_tree(pair)}" for pair in own[:1]]
            lines += [f"     Level {p.level}, {p.event.text}: {path_tree(p)}" for p in own]
    return "\n".join(map(printable, lines)) + "\n"

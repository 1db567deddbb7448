"""A parsed document, and the explanation of its links, as JSON and as lines."""

from collections.abc import Iterator
from dataclasses import asdict

from tlink.document import Document, Sentence
from tlink.document.links import LinkKind
from tlink.document.model import DOCUMENT_DATE
from tlink.document.pairs import Pair, pairs_of
from tlink.document.spans import by_sentence
from tlink.document.trees import path_tree, time_tree
from tlink.formats.jsonl import Record, to_record
from tlink.protocols.classifier import Explanation


def parse_record(document: Document) -> Record:
    """The document with its words, and each pair's subtrees in the place of its links."""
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


def parse_lines(document: Document) -> list[str]:
    """Each sentence, with its events, its times and their subtrees."""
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
    return [*lines, ""]


def explanation_record(
    document: Document, explanations: list[Explanation], kind: LinkKind = LinkKind.TIME
) -> Record:
    """The document, with each link's runner-up and the examples that weighed most."""
    links = [
        {name: value for name, value in asdict(each.link).items() if name != "weight"}
        | {"runner_up": each.runner_up, "influences": each.influences}
        for each in explanations
    ]
    return {**to_record(document), kind.value: links}


def explanation_lines(
    document: Document, explanations: list[Explanation], kind: LinkKind = LinkKind.TIME
) -> list[str]:
    """Each link, with a line for each example that weighed in it."""
    events, times = {e.id: e.text for e in document.events}, {t.id: t.text for t in document.times}
    others, lack = {
        LinkKind.TIME: (times, "no event and time share a sentence"),
        LinkKind.DATE: ({DOCUMENT_DATE: "the date"}, "it has no date, or no event"),
        LinkKind.EVENT: (events, "no two events are neighbours"),
    }[kind]
    lines = [document.id if explanations else f"{document.id}: {lack}"]
    for explanation in explanations:
        link = explanation.link
        lines.append(
            f"  {events[link.ids[0]]} {link.relation} {others[link.ids[1]]}"
            f"  ({link.confidence:.2f}, rather than {explanation.runner_up})"
        )
        for each in explanation.influences:
            source = f"{each.document}: {each.sentence}" if each.sentence else each.document
            pair = f"{each.event} {each.relation} {each.time}"
            lines.append(f"    {each.contribution:+.2f}  {pair}  [{source}]")
    return lines

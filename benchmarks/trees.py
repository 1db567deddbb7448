"""The bundled parser on the test files of the English Web Treebank and GUM.

Scores are those of the CoNLL 2018 shared task: punctuation counts, relation subtypes do not, and
from raw text each is an F1 over words that are matched by their offsets.
"""

import argparse
from collections.abc import Callable, Iterable

from tlink.api.inspection import without_trees
from tlink.cli.output import print_table
from tlink.document import Document, Sentence
from tlink.formats.corpora.conllu import read_conllu
from tlink.parser.parser import Parser
from training.corpora import DATA


def head(sentence: Sentence, word: int) -> int | None:
    return sentence.starts[sentence.heads[word]] if sentence.heads[word] >= 0 else None


MEASURES: dict[str, Callable[[Sentence, int], object]] = {
    "words": lambda s, w: None,
    "UPOS": lambda s, w: s.upos[w],
    "XPOS": lambda s, w: s.xpos[w],
    "lemmas": lambda s, w: s.lemmas[w],
    "UAS": head,
    "LAS": lambda s, w: (head(s, w), s.deprels[w].partition(":")[0]),
}


def answers(documents: Iterable[Document]) -> dict[str, set[object]]:
    sentences = [(number, s) for number, d in enumerate(documents) for s in d.sentences]
    words = [(number, s, w) for number, s in sentences for w in range(len(s.words))]
    return {"sentences": {(number, s.start, s.end) for number, s in sentences}} | {
        name: {(number, s.starts[w], s.ends[w], measure(s, w)) for number, s, w in words}
        for name, measure in MEASURES.items()
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--split", choices=["dev", "test"], default="test")
    split, parser, rows = options.parse_args().split, Parser(), []
    for name in ("ud-ewt", "ud-gum"):
        gold = list(read_conllu((DATA / name / f"{split}.conllu").read_text("utf-8"), name))
        expected = answers(gold)
        inputs = {
            "given the words": list(map(without_trees, gold)),
            "from raw text": [Document(d.id, d.text) for d in gold],
        }
        for condition, documents in inputs.items():
            found = answers(parser.parse(documents))
            scores = [2 * len(found[k] & v) / (len(found[k]) + len(v)) for k, v in expected.items()]
            rows.append([f"{name} {split}, {condition}", *(f"{100 * s:.2f}" for s in scores)])
    print_table([parser.model, "sentences", *MEASURES], rows)


if __name__ == "__main__":
    main()

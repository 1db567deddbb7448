"""Sentences, words, lemmas, tags and trees from Stanza."""

import logging
import os
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tlink.document import Document, Sentence
from tlink.parser.sentences import fit_sentences, readable_text
from tlink.runtime.errors import PreconditionError
from tlink.runtime.parts import batched
from tlink.runtime.stopping import checkpoint

_PROCESSORS = "tokenize,mwt,pos,lemma,depparse"
_SENTENCES_AT_ONCE = 256


class StanzaEngine:
    """Loads English from `STANZA_RESOURCES_DIR`, or Stanza's own folder. It never downloads.

    `TLINK_STANZA_PACKAGE` names a package other than "default", such as "default_fast".
    """

    def __init__(self) -> None:
        try:
            import stanza
        except ImportError as error:
            raise PreconditionError(
                "the stanza engine is not installed: in tlink's folder, run pip install '.[stanza]'"
            ) from error
        logging.getLogger("stanza").setLevel(logging.ERROR)
        folder = Path(
            os.getenv("STANZA_RESOURCES_DIR") or stanza.resources.common.DEFAULT_MODEL_DIR
        )
        package = os.getenv("TLINK_STANZA_PACKAGE") or "default"
        try:
            self._pipeline = stanza.Pipeline(
                "en",
                dir=str(folder),
                package=package,
                processors=_PROCESSORS,
                download_method=None,
                logging_level="ERROR",
                lemma_store_results=False,  # its cache would make results depend on earlier texts
                pos_batch_size=32,
                depparse_batch_size=400,
            )
        except (FileNotFoundError, ValueError) as error:
            raise PreconditionError(
                f"Stanza's English package {package!r} is not in {folder}. Get it with: python -c "
                f"\"import stanza; stanza.download('en', package='{package}', "
                f"processors='{_PROCESSORS}')\", or set STANZA_RESOURCES_DIR to its folder"
            ) from error
        self.name = f"stanza-{stanza.__version__}-{package}"
        self._new_document = stanza.Document
        self._lock = threading.Lock()

    def sentences(self, documents: Sequence[Document]) -> list[list[Sentence]]:
        # One document at a time, so that padding cannot make it depend on its neighbours.
        with self._lock:
            return [self._parse(d.sentences or self._split(d)) for d in documents]

    def _split(self, document: Document) -> list[Sentence]:
        # A byte-order mark would be glued to the first word.
        text = readable_text(document).replace("\ufeff", " ")
        if not text.strip():
            return []
        found = self._pipeline(text, processors="tokenize,mwt").sentences
        return fit_sentences(document, [list(_offsets(sentence)) for sentence in found])

    def _parse(self, sentences: list[Sentence]) -> list[Sentence]:
        result = list(sentences)
        bare = [index for index, sentence in enumerate(sentences) if not sentence.heads]
        for some in batched(bare, _SENTENCES_AT_ONCE):
            checkpoint()
            words = [
                [{"id": n + 1, "text": word} for n, word in enumerate(sentences[index].words)]
                for index in some
            ]
            parsed = self._pipeline(self._new_document(words), processors="pos,lemma,depparse")
            for index, analysis in zip(some, parsed.sentences, strict=True):
                result[index] = _with_tree(sentences[index], analysis.words)
        return result


def _offsets(sentence: Any) -> Iterator[tuple[int, int]]:
    """Words that do not spell their token have no offsets, so that token is kept whole."""
    for token in sentence.tokens:
        spelled = all(word.start_char is not None for word in token.words)
        yield from (
            (part.start_char, part.end_char) for part in (token.words if spelled else [token])
        )


def _with_tree(sentence: Sentence, words: list[Any]) -> Sentence:
    return Sentence(
        sentence.words,
        sentence.starts,
        sentence.ends,
        lemmas=[word.lemma or word.text for word in words],
        upos=[word.upos or "X" for word in words],
        xpos=[word.xpos or "_" for word in words],
        heads=[word.head - 1 for word in words],
        deprels=[word.deprel for word in words],
    )

"""Builds the word table: how rare each common word is, and a small vector for its meaning."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tlink.chronology.happenings.words import SCALE, WORD
from tlink.formats.corpus import read_corpus
from tlink.runtime.onnx import open_graph
from training.corpora import DATA
from training.happenings.data import ecb_plus, pool_files
from training.labels.texts import open_texts

ENCODER = "Xenova/all-MiniLM-L6-v2"
WORDS = 16_000
DIMENSIONS = 80


def build_words(path: Path) -> None:
    documents = [set(WORD.findall(text.lower())) for text in _texts()]
    counts = Counter(word for words in documents for word in words if word.isalpha())
    words = sorted(counts, key=lambda word: (-counts[word], word))[:WORDS]
    rarity = np.log(len(documents) / np.array([counts[word] for word in words]))
    vectors = _embed(words)
    vectors -= vectors.mean(0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    np.savez(
        path,
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        rarity=(rarity / np.log(len(documents))).astype(np.float16),
        vectors=np.round(vectors * SCALE).clip(-127, 127).astype(np.int8),
    )


def _texts() -> Iterator[str]:
    corpora = ("tempeval2/train", "ud-ewt/train.conllu", "ud-gum/train.conllu")
    documents = [each for name in corpora for each in read_corpus([DATA / name]).documents]
    yield from (document.text for document in documents + ecb_plus("training"))
    yield from (text.readable for text in open_texts().values() if text.genre == "news")
    yield from (path.read_text(errors="replace") for path in pool_files())


def _embed(words: list[str]) -> NDArray[np.float32]:
    """The sentence encoder's vector of each word on its own."""
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.no_padding()
    graph = open_graph(Path(hf_hub_download(ENCODER, "onnx/model.onnx")))
    pieces = [encoding.ids for encoding in tokenizer.encode_batch(words)]
    lengths, vectors = np.array(list(map(len, pieces))), np.zeros((len(words), 384), np.float32)
    for length in set(lengths):
        alike = np.flatnonzero(lengths == length)
        for rows in np.array_split(alike, len(alike) // 256 + 1):
            ids = np.array([pieces[row] for row in rows])
            masks = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors[rows] = graph.run(None, {"input_ids": ids} | masks)[0].mean(1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

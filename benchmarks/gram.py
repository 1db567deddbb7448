"""The Gram matrix against the SVM's own fit, and the cache. `--large` adds memory and Nyström.

The examples are the bundled model's, in a seeded random order. Each time is the best of three, on
one core.
"""

import argparse
import multiprocessing
import random
import resource
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.news import articles
from tests.processes import RedisServer
from tlink.batching.parsing import parsed_batches
from tlink.classifier import training
from tlink.classifier.cache import TileCache
from tlink.classifier.classifier import Classifier
from tlink.classifier.examples import Example
from tlink.classifier.gram import gram_matrix
from tlink.classifier.model import Model
from tlink.classifier.presets import preset_for
from tlink.cli.output import print_table
from tlink.document.links import LinkKind
from tlink.parser.parser import Parser
from tlink.protocols.classifier import TrainingOptions
from tlink.runtime.stores import open_cache
from training.classifier.data import examples_by_source, open_sources, weighted

DEFAULT, PAPER = TrainingOptions(), TrainingOptions("paper")
COUNT = 5000


def best_time(work: Callable[[], object], before: Callable[[], object] = lambda: None) -> float:
    times = []
    for _ in range(3):
        before()
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def shuffled(examples: list[Example]) -> list[Example]:
    return random.Random(0).sample(examples, len(examples))


def matrix_against_fit(examples: list[Example]) -> None:
    kernel, views = preset_for(PAPER).kernel, [example.views for example in examples]
    gram, labels = gram_matrix(kernel, views).astype(float), [e.relation.value for e in examples]
    matrix = best_time(lambda: gram_matrix(kernel, views))
    fit = best_time(lambda: SVC(kernel="precomputed").fit(gram, labels))
    print(f"{len(views):,} examples, two trees, PT: the matrix takes {matrix:.2f} s,", end=" ")
    print(f"SVC.fit {fit:.2f} s.\n")


def cache_row(options: TrainingOptions, examples: list[Example], url: str) -> list[object]:
    """The cache touches only the matrix, so the rest of the fit is timed once and added to each."""
    kernel, redis = preset_for(options).kernel, open_cache(url)
    old, grown = [e.views for e in examples[:COUNT]], [e.views for e in shuffled(examples)]

    def remember_old() -> None:
        redis.flushall()
        gram_matrix(kernel, old, TileCache(redis, kernel))

    plain = best_time(lambda: gram_matrix(kernel, grown))
    cold = best_time(lambda: gram_matrix(kernel, grown, TileCache(redis, kernel)), redis.flushall)
    warm = best_time(lambda: gram_matrix(kernel, grown, TileCache(redis, kernel)), remember_old)
    remember_old()
    gram_matrix(kernel, grown, tiles := TileCache(redis, kernel))
    started = time.perf_counter()
    training.fit_model(examples, options, name="timed", parser="")
    whole = time.perf_counter() - started
    share = tiles.misses / (tiles.hits + tiles.misses)
    changes = (f"{(seconds - plain) / whole:+.1%}" for seconds in (cold, warm))
    return [options.preset, f"{share:.1%}", plain, cold, warm, whole, *changes]


def train_on_news(count: int) -> tuple[int, float, float]:
    """Trains on silver news as the bundled model labels it, again with other dates if need be."""
    parser, classifier, documents, pairs = Parser(), Classifier.load(), [], 0
    for batch in parsed_batches(articles(count // 15), parser):
        documents += [replace(each, sentences=[]) for each in classifier.classify(batch)]
        pairs += sum(len(each.links) for each in documents[-len(batch) :])
        if pairs >= count:
            break
    for number, document in enumerate(documents):
        document.date += timedelta(number // 2452)  # the number of silver articles
    started = time.perf_counter()
    examples = training.train(documents, parser).model.info.examples
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return examples, time.perf_counter() - started, peak


def accuracy(examples: list[Example]) -> float:
    """On a fifth of the documents, of a model of the others."""
    folds = training.document_folds([example.document for example in examples], 5)
    kept, held_out = (
        [e for e, f in zip(examples, folds, strict=True) if (f == 0) == side]
        for side in (False, True)
    )
    model = training.fit_model(kept, DEFAULT, name="scored", parser="")
    predictor = Classifier(model).predictor(LinkKind.TIME)
    best = predictor.probabilities([e.views for e in held_out]).argmax(1)
    right = [predictor.relations[b] is e.relation for b, e in zip(best, held_out, strict=True)]
    return float(np.mean(right))


def large() -> None:
    examples = Model.load().links[LinkKind.TIME].examples
    exact, limit, training.MAX_EXACT = accuracy(examples), training.MAX_EXACT, 0
    print(f"\nHeld-out accuracy on the bundled model's {len(examples):,} examples: exact", end=" ")
    print(f"{exact:.3f}, Nyström {accuracy(examples):.3f}, which starts past {limit:,}.\n")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        rows = [pool.apply(train_on_news, [count]) for count in (9_000, 90_000)]
    print_table(["examples", "seconds, parsing included", "peak GB"], rows)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--large", action="store_true", help="takes several minutes more")
    arguments, count = options.parse_args(), COUNT * 11 // 10
    sources = examples_by_source(open_sources(), Parser(), PAPER)
    trees = weighted(sources, LinkKind.TIME, dict.fromkeys(sources, 1))
    bundled = Model.load().links[LinkKind.TIME].examples
    samples = {PAPER: shuffled(trees)[:count], DEFAULT: shuffled(bundled)[:count]}
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        matrix_against_fit(samples[PAPER][:COUNT])
        server = RedisServer(Path(folder), "--appendonly", "no", "--save", "")
        try:
            rows = [cache_row(*sample, server.url) for sample in samples.items()]
        finally:
            server.stop()
    print(f"{count:,} examples, shuffled, after {COUNT:,} of them; times in seconds")
    matrices = ["matrix: no cache", "cold", "warm"]
    print_table(["preset", "computed", *matrices, "whole fit", "cold costs", "warm costs"], rows)
    if arguments.large:
        large()


if __name__ == "__main__":
    main()

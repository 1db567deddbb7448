"""The classifier's Prometheus metrics. The Gram cache's are in `cache`."""

import collections
from collections.abc import Iterable, Iterator, Sequence

from prometheus_client import Counter, Histogram
from prometheus_client.core import GaugeMetricFamily

from tlink.classifier.classifier import Classifier
from tlink.document import Document
from tlink.document.links import LinkKind
from tlink.document.pairs import LEVELS
from tlink.protocols.classifier import ModelInfo

LINKS = Counter("tlink_links_predicted", "Links predicted.", ["relation", "level"])
CONFIDENCE = Histogram(
    "tlink_link_confidence",
    "The confidence of predicted links.",
    buckets=[tenths / 10 for tenths in range(3, 11)],
)
TRAINING_SECONDS = Histogram(
    "tlink_training_seconds", "The time to train a model.", buckets=[1, 3, 10, 30, 100, 300, 1000]
)
REFITS = Counter("tlink_model_refits", "Models refitted for another parser or release.")


class CountedClassifier(Classifier):
    """A classifier that counts its event-time links in the metrics."""

    def classify(
        self, documents: Sequence[Document], kinds: Sequence[LinkKind] = (LinkKind.TIME,)
    ) -> list[Document]:
        classified = super().classify(documents, kinds)
        if LinkKind.TIME not in kinds:
            return classified
        links = [link for document in classified for link in document.links]
        counts = collections.Counter(
            (k.relation.value, LEVELS[min(k.level or 0, len(LEVELS) - 1)]) for k in links
        )
        for labels, count in counts.items():
            LINKS.labels(*labels).inc(count)
        for link in links:
            CONFIDENCE.observe(link.confidence or 0)
        return classified


def model_metrics(models: Iterable[ModelInfo]) -> Iterator[GaugeMetricFamily]:
    """The active model, and the number of models."""
    active = GaugeMetricFamily("tlink_model_info", "The active model.", labels=["model", "preset"])
    stored = list(models)
    for info in stored:
        if info.active:
            active.add_metric([info.id, info.preset], 1)
    yield active
    yield GaugeMetricFamily("tlink_models", "Models, the bundled one included.", len(stored))

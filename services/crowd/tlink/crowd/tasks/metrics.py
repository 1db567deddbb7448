"""Figures on all tasks together, read at each scrape."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from tlink.crowd.tasks.service import Tasks
from tlink.protocols.tasks import Standing
from tlink.runtime.errors import NotFoundError


def task_metrics(tasks: Tasks) -> Iterator[Metric]:
    """Judgments by use, workers by standing, open items, and accuracy on the gold."""
    statuses = []
    for name in tasks.names():
        with suppress(NotFoundError):
            statuses.append(tasks.status(name, brief=True))
    workers = [worker for status in statuses for worker in status.workers]

    judgments = GaugeMetricFamily("tlink_task_judgments", "Judgments held.", labels=["use"])
    for use in ("kept", "discarded", "gold"):
        judgments.add_metric([use], sum(getattr(status, use) for status in statuses))
    yield judgments

    standings = Counter(worker.standing for worker in workers)
    by_standing = GaugeMetricFamily("tlink_workers", "Workers of all tasks.", labels=["standing"])
    for standing in Standing:
        by_standing.add_metric([standing], standings[standing])
    yield by_standing

    open_items = sum(status.open for status in statuses)
    yield GaugeMetricFamily("tlink_open_items", "Items that want more judgments.", open_items)
    if answered := sum(worker.gold_answered for worker in workers):
        right = 1 - sum(worker.gold_missed for worker in workers) / answered
        yield GaugeMetricFamily("tlink_gold_accuracy_ratio", "Gold answers that are right.", right)

"""Spending of all campaigns together, read at each scrape."""

from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from tlink.active.campaigns.service import Campaigns
from tlink.runtime.errors import TlinkError


def campaign_metrics(campaigns: Campaigns) -> Iterator[Metric]:
    """The number of campaigns, and the money that they have spent and have left."""
    statuses = []
    for name in campaigns.names():
        with suppress(TlinkError):  # just deleted, or the crowd service is away
            statuses.append(campaigns.status(name, brief=True))
    yield GaugeMetricFamily("tlink_campaigns", "Campaigns that answered.", len(statuses))
    spent = sum(status.spent for status in statuses)
    yield GaugeMetricFamily("tlink_budget_spent", "Judgments paid for, at their price.", spent)
    left = sum(status.limit - status.spent for status in statuses if status.limit)
    yield GaugeMetricFamily("tlink_budget_left", "What remains of the budgets in money.", left)

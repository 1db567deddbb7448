"""Joins campaigns to the crowd, the parser and the classifier, wherever those run."""

from tlink.active.campaigns.metrics import campaign_metrics
from tlink.active.campaigns.service import Campaigns
from tlink.client.tasks import TaskClient
from tlink.protocols.crowd import Crowd
from tlink.serving.classifier import registry
from tlink.serving.host import Host


def start_campaigns(host: Host) -> Campaigns:
    campaigns = Campaigns(host.redis, _crowd(host), host.parser, registry(host))
    host.watch(lambda: campaign_metrics(campaigns))
    return campaigns


def _crowd(host: Host) -> Crowd:
    if connection := host.remote("crowd"):
        return TaskClient(connection)
    from tlink.serving.tasks import tasks_of

    return tasks_of(host)

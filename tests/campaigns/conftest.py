"""A server with campaigns, and its clients."""

import pytest

from tlink.client.campaigns import CampaignClient
from tlink.client.tasks import TaskClient


@pytest.fixture
def connection(serve, host, parser):
    host._parser = parser
    return serve("crowd", "active", "classifier")


@pytest.fixture
def campaigns(connection):
    return CampaignClient(connection)


@pytest.fixture
def crowd(connection):
    return TaskClient(connection)


@pytest.fixture
def command(tlink, connection):
    """Runs `tlink campaign ...`, which must end with this exit code."""

    def run(*arguments, code=0):
        result = tlink("campaign", *arguments, "--server", connection.address)
        assert result.exit_code == code, result.stderr
        return result

    return run

"""Carries a campaign through its rounds."""

import time
from collections.abc import Iterator

from tlink.protocols.campaigns import CampaignRounds, RoundStatus, Stage
from tlink.protocols.crowd import Crowd
from tlink.protocols.tasks import TaskStatus
from tlink.runtime.errors import UnavailableError

POLL_SECONDS = 2.0


def run_rounds(
    name: str, campaigns: CampaignRounds, crowd: Crowd
) -> Iterator[TaskStatus | RoundStatus | UnavailableError]:
    """Advances each round as its judgments come in, until the campaign is finished.

    Yields the crowd's task at each look, and each round once it is trained. A server that has once
    answered is waited for, and its absence is yielded. It keeps no state, so it can be stopped and
    started again at any time.
    """
    crowd.status(name, brief=True)
    while True:
        try:
            task = crowd.status(name, brief=True)
            yield task
            stage = campaigns.status(name).stage if task.finished else Stage.COLLECTING
            if stage is Stage.FINISHED:
                return
            if stage is Stage.READY:
                yield [each for each in campaigns.advance(name).rounds if each.model][-1]
                continue
        except UnavailableError as error:
            yield error
        time.sleep(POLL_SECONDS)

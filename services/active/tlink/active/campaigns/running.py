"""Carries a campaign through its rounds, and finds the model that a round trained."""

import time
from collections.abc import Iterator

from tlink.protocols.campaigns import CampaignRounds, CampaignStatus, RoundStatus, Stage
from tlink.protocols.crowd import Crowd
from tlink.protocols.tasks import TaskStatus
from tlink.runtime.errors import PreconditionError

_POLL_SECONDS = 2


def run_rounds(
    name: str, campaigns: CampaignRounds, crowd: Crowd
) -> Iterator[TaskStatus | RoundStatus]:
    """Advances each round as its judgments come in, until the campaign is finished.

    Yields the crowd's task at each look, and each round once it is trained. It keeps no state, so
    it can be stopped and started again at any time.
    """
    while True:
        task = crowd.status(name, brief=True)
        yield task
        stage = campaigns.status(name).stage if task.finished else Stage.COLLECTING
        if stage is Stage.FINISHED:
            return
        if stage is Stage.READY:
            yield [each for each in campaigns.advance(name).rounds if each.model][-1]
        else:
            time.sleep(_POLL_SECONDS)


def trained_round(status: CampaignStatus, number: int | None = None) -> RoundStatus:
    """The round of this number, or else the latest that was trained. 0 is the starting model."""
    for each in reversed(status.rounds):
        if each.model and (each.number > 0 if number is None else each.number == number):
            return each
    which = "yet" if number is None else f"for round {number}"
    raise PreconditionError(f"{status.name} has no model {which}: its status lists the rounds")

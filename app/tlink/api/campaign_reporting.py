"""Tells a caller's `Reporter` of a campaign's warnings and progress."""

from collections.abc import Iterable

from tlink.api.campaign_results import CampaignReport
from tlink.api.reporting import Reporter
from tlink.api.results import fields_of
from tlink.protocols.campaigns import CampaignStatus, RoundStatus
from tlink.protocols.tasks import TaskStatus
from tlink.reports.campaigns import describe_gain
from tlink.runtime.errors import UnavailableError


def report_of(status: CampaignStatus, reporter: Reporter) -> CampaignReport:
    """The status as a result that shows itself. Its warnings are reported."""
    for warning in (*status.warnings, *status.task.warnings):
        reporter.warn(warning)
    return CampaignReport(**fields_of(status))


def report_rounds(
    rounds: Iterable[TaskStatus | RoundStatus | UnavailableError], reporter: Reporter
) -> None:
    """Reports what `run_rounds` yields, each piece of news once."""
    told: set[str] = set()
    announced, is_away = 0, False
    for news in rounds:
        was_away, is_away = is_away, isinstance(news, UnavailableError)
        if isinstance(news, UnavailableError):
            if not was_away:
                reporter.warn(f"Waiting for the server: {news}")
            continue
        if isinstance(news, RoundStatus):
            reporter.note(f"Round {news.number}: {describe_gain(news.gain)}")
            continue
        for warning in set(news.warnings) - told:
            reporter.warn(warning)
        told = set(news.warnings)
        if not news.finished and news.items != announced:
            reporter.note(f"Waiting for {news.wanted:,} judgments.")
            announced = news.items
        elif news.finished and announced:
            reporter.note("The judgments are in. Closing the round may take a minute.")
            announced = 0

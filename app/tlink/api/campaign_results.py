"""What the calls on a campaign return."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tlink.api.results import Result
from tlink.protocols.campaigns import CampaignStatus, Gain
from tlink.reports.campaigns import describe_gain, link_parts, status_parts
from tlink.reports.layout import Part


@dataclass(frozen=True, slots=True, repr=False)
class CampaignReport(Result, CampaignStatus):
    """A campaign's spending, progress, agreement, workers, and accuracy by round."""

    def parts(self) -> Iterator[Part]:
        return status_parts(self)


@dataclass(frozen=True, repr=False)
class Invitations(Result):
    """Personal links by name, and the link to the owner's page. They are given only once."""

    links: dict[str, str]
    owner_link: str | None

    def parts(self) -> Iterator[Part]:
        return link_parts(self.links, self.owner_link or "")


@dataclass(frozen=True, repr=False)
class NewCampaign(Invitations):
    """A campaign that has just started, with its links."""

    campaign: CampaignReport

    def record(self) -> dict[str, Any]:
        return {"campaign": self.campaign, "links": self.links, "owner_link": self.owner_link}

    def parts(self) -> Iterator[Part]:
        yield from (*self.campaign.parts(), "", *super().parts())


@dataclass(frozen=True, repr=False)
class Activated(Result):
    """The id of the model that is now in service, its round, and its gain over the first."""

    model: str
    round: int
    gain: Gain | None

    def parts(self) -> list[str]:
        gain = f" Its gain: {describe_gain(self.gain)}." if self.round else ""
        return [f"{self.model} is in service.{gain}"]

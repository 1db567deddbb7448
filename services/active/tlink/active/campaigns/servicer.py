"""ActiveService's methods for campaigns."""

from collections.abc import Iterable, Iterator

import grpc

from tlink.active.campaigns.archive import MAX_ARCHIVE_BYTES
from tlink.active.campaigns.service import Campaigns
from tlink.document import Document, Failure
from tlink.document.proto import read_or_fail
from tlink.protocols.campaigns import Plan, Team
from tlink.protocols.items import Item
from tlink.protocols.mirror import from_message, to_message
from tlink.runtime.parts import in_parts, joined, opening
from tlink.v1 import campaigns_pb2 as pb

Context = grpc.ServicerContext


class CampaignRpcs:
    """The part of `ActiveServicer` that serves campaigns."""

    campaigns: Campaigns

    def CreateCampaign(
        self, requests: Iterator[pb.CreateCampaignRequest], _: Context
    ) -> pb.CreateCampaignResponse:
        first, requests = opening(requests)
        gold = from_message(tuple[Item, ...], first, "gold")
        team = Team(tuple(first.annotators), gold, first.owner)
        plan = from_message(Plan, first.plan)
        launched = self.campaigns.launch(first.name, plan, team, _pool(requests))
        return to_message(pb.CreateCampaignResponse, launched)

    def GetCampaign(self, request: pb.GetCampaignRequest, _: Context) -> pb.GetCampaignResponse:
        return to_message(pb.GetCampaignResponse, campaign=self.campaigns.status(request.name))

    def ListCampaigns(
        self, request: pb.ListCampaignsRequest, _: Context
    ) -> pb.ListCampaignsResponse:
        model = request.needing_model
        names = self.campaigns.needing(model) if model else self.campaigns.names()
        return pb.ListCampaignsResponse(names=names)

    def AdvanceCampaign(
        self, request: pb.AdvanceCampaignRequest, _: Context
    ) -> pb.AdvanceCampaignResponse:
        status = self.campaigns.advance(request.name, partial=request.partial)
        return to_message(pb.AdvanceCampaignResponse, campaign=status)

    def ActivateCampaign(
        self, request: pb.ActivateCampaignRequest, _: Context
    ) -> pb.ActivateCampaignResponse:
        number = request.round if request.HasField("round") else None
        chosen = self.campaigns.activate(request.name, number, anyway=request.anyway)
        return to_message(pb.ActivateCampaignResponse, round=chosen)

    def SetCampaignBudget(
        self, request: pb.SetCampaignBudgetRequest, _: Context
    ) -> pb.SetCampaignBudgetResponse:
        status = self.campaigns.set_budget(request.name, request.budget)
        return to_message(pb.SetCampaignBudgetResponse, campaign=status)

    def ExportCampaign(
        self, request: pb.ExportCampaignRequest, _: Context
    ) -> Iterator[pb.ExportCampaignResponse]:
        for part in in_parts([self.campaigns.export(request.name)]):
            yield pb.ExportCampaignResponse(content=part)

    def ImportCampaign(
        self, requests: Iterator[pb.ImportCampaignRequest], _: Context
    ) -> pb.ImportCampaignResponse:
        first, content = joined(requests, MAX_ARCHIVE_BYTES)
        status = self.campaigns.restore(content, first.name)
        return to_message(pb.ImportCampaignResponse, campaign=status)

    def DeleteCampaign(
        self, request: pb.DeleteCampaignRequest, _: Context
    ) -> pb.DeleteCampaignResponse:
        self.campaigns.delete(request.name)
        return pb.DeleteCampaignResponse()


def _pool(requests: Iterable[pb.CreateCampaignRequest]) -> Iterator[Document | Failure | Item]:
    for request in requests:
        yield from map(read_or_fail, request.documents)
        yield from (from_message(Item, item) for item in request.items)

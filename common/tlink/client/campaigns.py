"""The client of the active service's campaigns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tlink.batching.batches import batches
from tlink.client.connection import Connection
from tlink.document import Document
from tlink.document.proto import to_proto
from tlink.protocols.campaigns import CampaignStatus, Launched, Plan, RoundStatus, Team
from tlink.protocols.items import Item
from tlink.protocols.mirror import from_message, to_message
from tlink.runtime.parts import batched, in_parts
from tlink.v1 import campaigns_pb2 as pb
from tlink.v1.active_pb2_grpc import ActiveServiceStub


class CampaignClient:
    """For annotators, gold, platforms and judgments, use `TaskClient` with the campaign's name."""

    def __init__(self, connection: Connection) -> None:
        self._stub = connection.stub(ActiveServiceStub)

    def create(
        self, name: str, plan: Plan, documents: Iterable[Document] = (), items: Iterable[Item] = ()
    ) -> CampaignStatus:
        """Starts a campaign that has no annotators yet."""
        return self.launch(name, plan, Team(), documents, items).campaign

    def launch(
        self,
        name: str,
        plan: Plan,
        team: Team,
        documents: Iterable[Document] = (),
        items: Iterable[Item] = (),
    ) -> Launched:
        """Starts a campaign with its gold questions and annotators. A refusal leaves nothing."""

        def requests() -> Iterator[pb.CreateCampaignRequest]:
            yield to_message(
                pb.CreateCampaignRequest,
                name=name,
                plan=plan,
                gold=team.gold,
                annotators=team.annotators,
                owner=team.owner,
            )
            for batch in batches(documents):
                yield pb.CreateCampaignRequest(documents=map(to_proto, batch))
            yield from (to_message(pb.CreateCampaignRequest, items=page) for page in batched(items))

        launched = from_message(Launched, self._stub.CreateCampaign(requests()))
        names = map(str.strip, team.annotators)  # a map on the wire has no order
        return replace(launched, links={name: launched.links[name] for name in names})

    def names(self) -> list[str]:
        return list(self._stub.ListCampaigns(pb.ListCampaignsRequest()).names)

    def needing(self, model: str) -> list[str]:
        """The unfinished campaigns that cannot go on without the model of this name."""
        return list(self._stub.ListCampaigns(pb.ListCampaignsRequest(needing_model=model)).names)

    def status(self, name: str) -> CampaignStatus:
        return _status(self._stub.GetCampaign(pb.GetCampaignRequest(name=name)).campaign)

    def advance(self, name: str, *, partial: bool = False) -> CampaignStatus:
        request = pb.AdvanceCampaignRequest(name=name, partial=partial)
        return _status(self._stub.AdvanceCampaign(request).campaign)

    def activate(
        self, name: str, number: int | None = None, *, anyway: bool = False
    ) -> RoundStatus:
        request = pb.ActivateCampaignRequest(name=name, round=number, anyway=anyway)
        return from_message(RoundStatus, self._stub.ActivateCampaign(request).round)

    def set_budget(self, name: str, budget: str) -> CampaignStatus:
        request = pb.SetCampaignBudgetRequest(name=name, budget=budget)
        return _status(self._stub.SetCampaignBudget(request).campaign)

    def export(self, name: str) -> bytes:
        parts = self._stub.ExportCampaign(pb.ExportCampaignRequest(name=name))
        return b"".join(part.content for part in parts)

    def restore(self, exported: bytes, name: str = "") -> CampaignStatus:
        parts = (pb.ImportCampaignRequest(name=name, content=p) for p in in_parts([exported]))
        return _status(self._stub.ImportCampaign(parts).campaign)

    def delete(self, name: str) -> None:
        self._stub.DeleteCampaign(pb.DeleteCampaignRequest(name=name))


def _status(message: pb.Campaign) -> CampaignStatus:
    return from_message(CampaignStatus, message)

"""CrowdService's methods for tasks."""

from collections.abc import Iterator

import grpc

from tlink.crowd.tasks.service import Tasks
from tlink.protocols.items import Item
from tlink.protocols.mirror import from_message, to_message
from tlink.protocols.studies import Study
from tlink.protocols.tasks import Design, OwnerAction, Platform
from tlink.runtime.access import Permission, caller
from tlink.runtime.parts import batched, in_parts, joined
from tlink.v1 import tasks_pb2 as pb

MAX_RESULTS_BYTES = 256 << 20
MAX_HISTORY_BYTES = 256 << 20

Context = grpc.ServicerContext


class TaskRpcs:
    """The part of `CrowdServicer` that serves tasks."""

    tasks: Tasks

    def CreateTask(self, request: pb.CreateTaskRequest, _: Context) -> pb.CreateTaskResponse:
        self.tasks.create(request.task, from_message(Design, request.design))
        return pb.CreateTaskResponse()

    def AddItems(self, request: pb.AddItemsRequest, _: Context) -> pb.AddItemsResponse:
        items = from_message(list[Item], request, "items")
        return pb.AddItemsResponse(added=self.tasks.add(request.task, items))

    def GrantQuota(self, request: pb.GrantQuotaRequest, _: Context) -> pb.GrantQuotaResponse:
        self.tasks.grant(request.task, None if request.unlimited else request.quota)
        return pb.GrantQuotaResponse()

    def SealTask(self, request: pb.SealTaskRequest, _: Context) -> pb.SealTaskResponse:
        self.tasks.seal(request.task, final=request.final)
        return pb.SealTaskResponse()

    def GetTask(self, request: pb.GetTaskRequest, _: Context) -> pb.GetTaskResponse:
        status = self.tasks.status(request.task, brief=request.brief)
        return to_message(pb.GetTaskResponse, status=status)

    def ListItemResults(
        self, request: pb.ListItemResultsRequest, _: Context
    ) -> Iterator[pb.ListItemResultsResponse]:
        for page in batched(self.tasks.results(request.task)):
            yield to_message(pb.ListItemResultsResponse, results=page)

    def ListJudgments(
        self, request: pb.ListJudgmentsRequest, _: Context
    ) -> Iterator[pb.ListJudgmentsResponse]:
        for page in batched(self.tasks.judgments(request.task)):
            yield to_message(pb.ListJudgmentsResponse, judgments=page)

    def ListGold(self, request: pb.ListGoldRequest, _: Context) -> Iterator[pb.ListGoldResponse]:
        for page in batched(self.tasks.gold(request.task)):
            yield to_message(pb.ListGoldResponse, questions=page)

    def Invite(self, request: pb.InviteRequest, _: Context) -> pb.InviteResponse:
        if request.owner:
            caller.get().require(Permission.OWNER, "a link to the owner's page")
        links = self.tasks.invite(request.task, request.annotators)
        owner_link = self.tasks.invite_owner(request.task) if request.owner else ""
        return pb.InviteResponse(links=links, owner_link=owner_link)

    def SetStudy(self, request: pb.SetStudyRequest, _: Context) -> pb.SetStudyResponse:
        study = from_message(Study, request.study) if request.HasField("study") else None
        return pb.SetStudyResponse(link=self.tasks.set_study(request.task, study))

    def EnlistModel(self, request: pb.EnlistModelRequest, _: Context) -> pb.EnlistModelResponse:
        token = self.tasks.enlist(request.task, request.model, decisive=request.decisive)
        return pb.EnlistModelResponse(token=token)

    def ReviewTask(self, request: pb.ReviewTaskRequest, _: Context) -> pb.ReviewTaskResponse:
        action = from_message(OwnerAction, request, "action")
        self.tasks.review(request.task, action, request.subject, request.answer)
        return pb.ReviewTaskResponse()

    def NextItem(self, request: pb.NextItemRequest, _: Context) -> pb.NextItemResponse:
        turn = self.tasks.desk.turn(request.task, request.token)
        return to_message(pb.NextItemResponse, turn=turn)

    def AnswerItem(self, request: pb.AnswerItemRequest, _: Context) -> pb.AnswerItemResponse:
        held = request.task, request.token, request.ticket
        if request.skip:
            turn = self.tasks.desk.skip(*held)
        else:
            turn = self.tasks.desk.answer(*held, request.answer, request.reason)
        return to_message(pb.AnswerItemResponse, turn=turn)

    def UndoAnswer(self, request: pb.UndoAnswerRequest, _: Context) -> pb.UndoAnswerResponse:
        turn = self.tasks.desk.undo(request.task, request.token, request.ticket)
        return to_message(pb.UndoAnswerResponse, turn=turn)

    def ExportItems(
        self, request: pb.ExportItemsRequest, _: Context
    ) -> Iterator[pb.ExportItemsResponse]:
        platform = from_message(Platform, request, "platform")
        for name, content in self.tasks.export_items(request.task, platform).items():
            yield from (pb.ExportItemsResponse(file=name, content=p) for p in in_parts([content]))

    def ImportResults(
        self, requests: Iterator[pb.ImportResultsRequest], _: Context
    ) -> pb.ImportResultsResponse:
        first, content = joined(requests, MAX_RESULTS_BYTES)
        report = self.tasks.import_results(first.task, first.file or "the results", content)
        return to_message(pb.ImportResultsResponse, report)

    def DumpTask(self, request: pb.DumpTaskRequest, _: Context) -> Iterator[pb.DumpTaskResponse]:
        for part in in_parts(self.tasks.dump(request.task)):
            yield pb.DumpTaskResponse(content=part)

    def LoadTask(self, requests: Iterator[pb.LoadTaskRequest], _: Context) -> pb.LoadTaskResponse:
        first, content = joined(requests, MAX_HISTORY_BYTES)
        self.tasks.load(first.task, [content], keep_links=not first.drop_links)
        return pb.LoadTaskResponse()

    def DeleteTask(self, request: pb.DeleteTaskRequest, _: Context) -> pb.DeleteTaskResponse:
        self.tasks.delete(request.task)
        return pb.DeleteTaskResponse()

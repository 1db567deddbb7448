"""`CrowdService`, put together from its parts."""

from tlink.crowd.score_servicer import ScoreRpcs
from tlink.crowd.tasks.service import Tasks
from tlink.crowd.tasks.servicer import TaskRpcs
from tlink.v1 import crowd_pb2  # noqa: F401 - describes the service, which its stubs alone do not
from tlink.v1.crowd_pb2_grpc import CrowdServiceServicer


class CrowdServicer(ScoreRpcs, TaskRpcs, CrowdServiceServicer):
    def __init__(self, tasks: Tasks) -> None:
        self.tasks = tasks

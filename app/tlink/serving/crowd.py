"""Serves the crowd."""

from functools import cache
from typing import Any

import grpc

from tlink.crowd.score_job import SCORE_JOB
from tlink.jobs.kinds import JobKind
from tlink.serving.host import Host


def register(server: grpc.Server, host: Host) -> None:
    from tlink.crowd.audit.auditor import Auditor
    from tlink.crowd.servicer import CrowdServicer
    from tlink.serving.tasks import tasks_of
    from tlink.v1.crowd_pb2_grpc import add_CrowdServiceServicer_to_server

    if not host.is_replica:
        open_pages(host)
    servicer = CrowdServicer(tasks_of(host), lambda: Auditor(host.parser))
    add_CrowdServiceServicer_to_server(servicer, server)


@cache
def open_pages(host: Host) -> str:
    """Starts the annotation page, once, and gives the URL that its links begin with."""
    from tlink.serving.campaigns import campaigns_of
    from tlink.serving.tasks import start_tasks

    return start_tasks(host, lambda: campaigns_of(host)).public_url


def job_kinds(host: Host) -> list[JobKind[Any]]:
    return [SCORE_JOB]

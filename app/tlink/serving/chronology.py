"""Serves the chronology. It keeps no state, and runs beside the classifier."""

from functools import partial
from typing import Any

import grpc

from tlink.chronology.servicer import ChronologyServicer
from tlink.chronology.tasks import timeline_job
from tlink.jobs.kinds import JobKind
from tlink.serving.batch import model_id, pipeline_for
from tlink.serving.host import Host
from tlink.v1.chronology_pb2_grpc import add_ChronologyServiceServicer_to_server


def register(server: grpc.Server, host: Host) -> None:
    add_ChronologyServiceServicer_to_server(ChronologyServicer(partial(pipeline_for, host)), server)


def job_kinds(host: Host) -> list[JobKind[Any]]:
    return [timeline_job(partial(model_id, host), partial(pipeline_for, host))]

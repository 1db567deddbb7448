"""Serves selection."""

from typing import Any

import grpc

from tlink.active.servicer import ActiveServicer
from tlink.active.tasks import selection_job
from tlink.protocols.classifier import DocumentClassifier
from tlink.runtime.jobs import JobKind
from tlink.serving.host import Host
from tlink.v1.active_pb2_grpc import add_ActiveServiceServicer_to_server


def register(server: grpc.Server, host: Host) -> None:
    from tlink.serving.campaigns import start_campaigns

    add_ActiveServiceServicer_to_server(ActiveServicer(host.jobs, start_campaigns(host)), server)


def job_kinds(host: Host) -> list[JobKind[Any]]:
    def classifier(name: str | None) -> DocumentClassifier:
        from tlink.serving.classifier import registry

        return registry(host).classifier(name)

    return [selection_job(lambda: host.parser, classifier)]

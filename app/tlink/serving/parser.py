"""Serves the parser."""

import grpc

from tlink.parser.servicer import ParserServicer
from tlink.serving.host import Host
from tlink.v1.parser_pb2_grpc import add_ParserServiceServicer_to_server


def register(server: grpc.Server, host: Host) -> None:
    add_ParserServiceServicer_to_server(ParserServicer(host.parser), server)

"""`AccessService`: named tokens over gRPC."""

import grpc

from tlink.runtime.contracts import permission_from_proto, permission_to_proto
from tlink.runtime.tokens import Tokens
from tlink.v1 import access_pb2 as pb
from tlink.v1.access_pb2_grpc import AccessServiceServicer

Context = grpc.ServicerContext


class AccessServicer(AccessServiceServicer):
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    def AddToken(self, request: pb.AddTokenRequest, _: Context) -> pb.AddTokenResponse:
        grants = map(permission_from_proto, request.grants)
        return pb.AddTokenResponse(secret=self._tokens.add(request.name, grants))

    def ListTokens(self, request: pb.ListTokensRequest, _: Context) -> pb.ListTokensResponse:
        response = pb.ListTokensResponse()
        for token in self._tokens.named():
            added = response.tokens.add(name=token.name)
            added.grants.extend(map(permission_to_proto, token.grants))
            added.create_time.FromDatetime(token.created)
        return response

    def WithdrawToken(
        self, request: pb.WithdrawTokenRequest, _: Context
    ) -> pb.WithdrawTokenResponse:
        self._tokens.withdraw(request.name)
        return pb.WithdrawTokenResponse()

"""The client of `AccessService`."""

from collections.abc import Iterable
from datetime import UTC

from tlink.client.connection import Connection
from tlink.runtime.access import GRANTS, NamedToken, Permission
from tlink.runtime.contracts import permission_from_proto, permission_to_proto
from tlink.runtime.errors import InputError
from tlink.v1 import access_pb2 as pb
from tlink.v1.access_pb2_grpc import AccessServiceStub


class TokenClient:
    """Makes and withdraws named tokens. It needs the administrator's."""

    def __init__(self, connection: Connection) -> None:
        self._stub = connection.stub(AccessServiceStub)

    def add(self, name: str, grants: Iterable[str] = ()) -> str:
        """Gives the secret, which cannot be had again."""
        request = pb.AddTokenRequest(name=name)
        for grant in grants:
            if grant not in GRANTS:
                raise InputError(f"{grant!r} cannot be granted: choose from {', '.join(GRANTS)}")
            request.grants.append(permission_to_proto(Permission(grant)))
        return str(self._stub.AddToken(request).secret)

    def withdraw(self, name: str) -> None:
        self._stub.WithdrawToken(pb.WithdrawTokenRequest(name=name))

    def list(self) -> list[NamedToken]:
        return [
            NamedToken(
                token.name,
                tuple(map(permission_from_proto, token.grants)),
                token.create_time.ToDatetime(UTC),
            )
            for token in self._stub.ListTokens(pb.ListTokensRequest()).tokens
        ]

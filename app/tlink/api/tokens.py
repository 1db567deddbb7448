"""A server's named tokens. These calls need the administrator's."""

from collections.abc import Iterable

from tlink.api.results import Listing
from tlink.api.services import connect
from tlink.client.tokens import TokenClient
from tlink.reports.jobs import tokens_table
from tlink.runtime.access import NamedToken


def add_token(name: str, grants: str | Iterable[str] = (), *, server: str | None = None) -> str:
    """Makes a token for one client, and gives its secret, which cannot be had again.

    It can annotate and run jobs of its own. `grants` adds any of "train", "campaigns" and "owner".
    """
    with connect(server) as connection:
        return TokenClient(connection).add(name, [grants] if isinstance(grants, str) else grants)


def list_tokens(*, server: str | None = None) -> Listing[NamedToken]:
    """The named tokens, with what each is granted."""
    with connect(server) as connection:
        return Listing(TokenClient(connection).list(), tokens_table)


def withdraw_token(name: str, *, server: str | None = None) -> None:
    """Ends a token, in open streams too. A new one of the same name sees its jobs."""
    with connect(server) as connection:
        TokenClient(connection).withdraw(name)

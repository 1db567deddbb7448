"""A channel to a server whose calls carry the token, and raise tlink's errors."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

import grpc

from tlink.client.calls import Calls
from tlink.runtime.errors import InputError, TlinkError, UnavailableError
from tlink.runtime.logs import REQUEST_ID_HEADER, request_id
from tlink.runtime.statuses import ERROR_BY_STATUS, RETRY_HEADER, BusyError

Stub = TypeVar("Stub")

DEFAULT_ADDRESS = "localhost:50051"
_OPTIONS = (
    ("grpc.enable_http_proxy", 0),
    ("grpc.use_local_subchannel_pool", 1),  # a server shares out its processes by connection
    ("grpc.max_receive_message_length", 512 * 2**20),  # a parsed book is tens of megabytes
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.keepalive_time_ms", 30_000),
)


class Connection:
    """Threads may share one.

    `token` defaults to TLINK_ADMIN_TOKEN, or else TLINK_TOKEN. TLS is used if `address` starts
    with `https://`, or if `tls_ca` (default: TLINK_TLS_CA) names a certificate to trust.
    `timeout` is each call's deadline in seconds. A call that a busy server turns away is made
    again for up to `patience` seconds.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        tls_ca: str | Path | None = None,
        timeout: float | None = None,
        patience: float = 30,
    ) -> None:
        self.address, self._timeout, self._patience = address, timeout, patience
        token = token or os.environ.get("TLINK_ADMIN_TOKEN") or os.environ.get("TLINK_TOKEN")
        if token and not (token.isascii() and token.strip().isprintable()):
            raise InputError("the token has characters in it that no token has")
        self._headers = [("authorization", f"Bearer {token.strip()}")] if token else []
        tls_ca = tls_ca or os.environ.get("TLINK_TLS_CA")
        target = address.removeprefix("https://").removeprefix("http://").rstrip("/")
        if tls_ca or address.startswith("https://"):
            trust = grpc.ssl_channel_credentials(Path(tls_ca).read_bytes() if tls_ca else None)
            self.channel = grpc.secure_channel(target, trust, _OPTIONS)
        else:
            self.channel = grpc.insecure_channel(target, _OPTIONS)

    def stub(self, stub_class: Callable[[grpc.Channel], Stub]) -> Stub:
        calls = Calls(self.channel, self.call_options, self.explain, self._patience)
        return stub_class(calls)  # type: ignore[arg-type]

    def close(self) -> None:
        self.channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call_options(self, options: dict[str, Any]) -> dict[str, Any]:
        headers = self._headers
        if identifier := request_id.get():
            headers = [*headers, (REQUEST_ID_HEADER, identifier)]
        return {"timeout": self._timeout, "metadata": headers, **options}

    def explain(self, error: Any) -> TlinkError:
        status, details = error.code().name, error.details() or ""
        trailers = dict(error.trailing_metadata() or ())
        if RETRY_HEADER in trailers:
            return BusyError(details)
        if status == "UNIMPLEMENTED":
            return TlinkError(f"the server at {self.address} does not run this service")
        # Whatever a tlink server says carries a request id. The rest comes from the way there.
        if REQUEST_ID_HEADER not in trailers and status in ("UNAVAILABLE", "INTERNAL", "UNKNOWN"):
            cause = details.rpartition(": ")[2]
            return UnavailableError(
                f"no tlink server answers at {self.address} ({cause}): is `tlink serve` running?"
            )
        return ERROR_BY_STATUS.get(status, TlinkError)(details)

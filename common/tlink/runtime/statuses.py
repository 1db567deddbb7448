"""What servers and clients agree on beyond the contracts: sizes, headers and status codes."""

from tlink.runtime import errors
from tlink.runtime.errors import TlinkError, UnavailableError
from tlink.runtime.stopping import StoppedError

MAX_REQUEST_BYTES = 32 * 2**20
RETRY_HEADER = "grpc-retry-pushback-ms"
"""Tells a server that is busy from a request that is too large: both are RESOURCE_EXHAUSTED."""


class BusyError(UnavailableError):
    """The server shed the call. Trying again may work."""

    status = "RESOURCE_EXHAUSTED"


class UnauthenticatedError(TlinkError):
    status = "UNAUTHENTICATED"


class PermissionDeniedError(TlinkError):
    status = "PERMISSION_DENIED"


class DeadlineError(UnavailableError):
    status = "DEADLINE_EXCEEDED"


ERROR_BY_STATUS: dict[str, type[TlinkError]] = {
    error.status: error
    for error in (
        errors.InputError,
        errors.LimitError,
        errors.NotFoundError,
        errors.AlreadyExistsError,
        errors.PreconditionError,
        UnavailableError,
        StoppedError,
        UnauthenticatedError,
        PermissionDeniedError,
        DeadlineError,
    )
}

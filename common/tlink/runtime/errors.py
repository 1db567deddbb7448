"""The product's errors. Their messages are written for users and are safe to send to them.

A message names an option as Python and gRPC do, in backticks: "lower `min_workers`". The command
line shows that as its own flag.
"""

from typing import ClassVar


class TlinkError(Exception):
    """A failure that the user can act on. `status` names its gRPC status code."""

    status: ClassVar[str] = "UNKNOWN"


class InputError(TlinkError):
    """The input is malformed. The message names the file, the place and the cause."""

    status = "INVALID_ARGUMENT"


class OptionError(InputError):
    """The caller's options do not fit together. The command shows its usage with the message."""


class LimitError(TlinkError):
    """A stated limit of size, rate or budget was passed. The message names the limit."""

    status = "RESOURCE_EXHAUSTED"


class NotFoundError(TlinkError):
    """A named model, job, campaign or file does not exist."""

    status = "NOT_FOUND"


class AlreadyExistsError(TlinkError):
    """The name is taken."""

    status = "ALREADY_EXISTS"


class PreconditionError(TlinkError):
    """Something else has to happen first. The message says what."""

    status = "FAILED_PRECONDITION"


class UnavailableError(TlinkError):
    """A server or store cannot be reached. Trying again may work."""

    status = "UNAVAILABLE"

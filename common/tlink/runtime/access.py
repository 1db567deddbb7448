"""Who is calling, and what they may do. Each method's contract states what it needs."""

import datetime
from contextvars import ContextVar
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from tlink.runtime.statuses import PermissionDeniedError


class Permission(StrEnum):
    """`options.proto` says what each allows."""

    CLIENT = "client"
    TRAIN = "train"
    CAMPAIGNS = "campaigns"
    OWNER = "owner"
    ADMIN = "admin"


GRANTS = (Permission.TRAIN, Permission.CAMPAIGNS, Permission.OWNER)
"""What a named token may be given."""


@dataclass(frozen=True, slots=True)
class NamedToken:
    """A client's token, without its secret."""

    name: str
    grants: tuple[Permission, ...]
    created: datetime.datetime


class Caller(NamedTuple):
    """Jobs are kept under the caller's `name`. It is empty for those who have no named token."""

    name: str
    permissions: frozenset[Permission]

    def require(self, permission: Permission, what: str = "this") -> None:
        if permission not in self.permissions:
            granted = f", or one granted {permission.value!r}" if permission in GRANTS else ""
            raise PermissionDeniedError(
                f"{what} needs the administrator's token (TLINK_ADMIN_TOKEN){granted}"
            )

    def sees_jobs_of(self, name: str) -> bool:
        return name == self.name or Permission.ADMIN in self.permissions


ANYONE = Caller("", frozenset(Permission))
"""The caller in process, and on a server without tokens."""
ADMINISTRATOR = Caller("(administrator)", frozenset(Permission))
UNNAMED = Caller("", frozenset({Permission.CLIENT, Permission.TRAIN, Permission.CAMPAIGNS}))
"""Whoever has TLINK_TOKEN, or the broker's password."""

caller: ContextVar[Caller] = ContextVar("caller", default=ANYONE)

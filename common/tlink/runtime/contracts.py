"""What the contracts say of their services and methods."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from google.protobuf import descriptor_pool

from tlink import v1
from tlink.runtime.access import Permission
from tlink.runtime.errors import InputError
from tlink.v1 import options_pb2


def all_services() -> Iterator[Any]:
    """The descriptor of every service of tlink's."""
    for module in pkgutil.iter_modules(v1.__path__):
        if module.name.endswith("_pb2"):
            contract = import_module(f"{v1.__name__}.{module.name}").DESCRIPTOR
            yield from contract.services_by_name.values()


def permission_for(path: str) -> Permission:
    """What a call to "/package.Service/Method" needs. To state nothing is to need the most."""
    if path.startswith("/grpc.reflection."):
        return Permission.CLIENT
    method = descriptor_pool.Default().FindMethodByName(path[1:].replace("/", "."))
    stated = method.GetOptions().Extensions[options_pb2.permission]
    return permission_from_proto(stated) if stated else Permission.ADMIN


def permission_to_proto(permission: Permission) -> options_pb2.Permission.ValueType:
    return options_pb2.Permission.Value(f"PERMISSION_{permission.name}")


def permission_from_proto(number: int) -> Permission:
    for permission in Permission:
        if permission_to_proto(permission) == number:
            return permission
    raise InputError(f"there is no permission number {number}")

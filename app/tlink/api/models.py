"""A server's stored models."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tlink.api.inputs import FilePath
from tlink.api.results import Listing, Result, fields_of
from tlink.api.services import ModelSource, Services, connect
from tlink.client.classifier import ClassifierClient
from tlink.formats.own_files import replace_export
from tlink.protocols.classifier import ModelInfo
from tlink.reports.jobs import model_parts, models_table
from tlink.reports.layout import Part


@dataclass(frozen=True, repr=False)
class StoredModel(Result):
    """What is known of a model. Only `describe_model` lists its `info.documents`."""

    info: ModelInfo

    def record(self) -> dict[str, Any]:
        info = self.info
        fields = {k: v for k, v in fields_of(info).items() if k not in ("documents", "sentences")}
        return {"name": info.name, "examples": info.examples, **fields}

    def parts(self) -> Iterator[Part]:
        return model_parts(self.info)


def list_models(*, server: str | None = None) -> Listing[StoredModel]:
    """Every model on the server."""
    with connect(server) as connection:
        models = map(StoredModel, ClassifierClient(connection).models())
        return Listing(models, lambda listed: models_table(each.info for each in listed))


def describe_model(name: str | None = None, *, server: str | None = None) -> StoredModel:
    """The named model, or the active one."""
    with connect(server) as connection:
        return StoredModel(ClassifierClient(connection).describe(name))


def activate_model(name: str, *, server: str | None = None) -> StoredModel:
    """Puts a model into service on every replica."""
    with connect(server) as connection:
        return StoredModel(ClassifierClient(connection).activate(name))


def export_model(name: str, out: FilePath, *, server: str | None = None) -> StoredModel:
    """Saves a stored model as a folder, or as a .zip. It includes its training documents."""
    from tlink.classifier.model import Model

    with connect(server) as connection:
        exported = ClassifierClient(connection).export(name)
    model, path = Model.from_export(exported, name), Path(out)
    if path.suffix.lower() == ".zip":
        replace_export(path, exported)
    else:
        model.save(path)
    return StoredModel(model.info)


def import_model(
    model: ModelSource, name: str | None = None, *, server: str | None = None
) -> StoredModel:
    """Stores a model, a folder or an exported .zip on the server, without activating it."""
    local = Services().model(model)
    with connect(server) as connection:
        return StoredModel(
            ClassifierClient(connection).add(name or local.info.name, local.export())
        )


def delete_model(name: str, *, server: str | None = None) -> None:
    """Deletes a model that is not active. Jobs that started with it keep it."""
    with connect(server) as connection:
        ClassifierClient(connection).delete(name)

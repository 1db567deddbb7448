"""`tlink models`."""

from dataclasses import asdict
from pathlib import Path

import click

from tlink.cli.models import classifier_client, open_model
from tlink.cli.options import format_option
from tlink.cli.output import print_json, print_table, printable
from tlink.cli.serving import required_server_option
from tlink.protocols.classifier import ModelInfo


@click.group()
def command() -> None:
    """List, activate, export, import and delete a server's models."""


@command.command("list")
@required_server_option
@format_option()
def list_models(server: str, output_format: str) -> None:
    """List the models. A star marks the active one."""
    models = classifier_client(server).models()
    if output_format == "json":
        print_json({"models": list(map(_json, models))})
        return
    print_table(
        ("", "name", "id", "preset", "examples", "trained"),
        (("*" * m.active, m.name, m.id, m.preset, m.examples, m.created) for m in models),
    )


@command.command()
@click.argument("name", required=False)
@required_server_option
@format_option()
def show(name: str | None, server: str, output_format: str) -> None:
    """Describe a model, or the active one."""
    info = classifier_client(server).describe(name)
    if output_format == "json":
        print_json(_json(info) | {"documents": info.documents})
        return
    click.echo(f"{info.id}{' (active)' * info.active}: the {info.preset} preset")
    click.echo(
        printable(
            f"Trained {info.created} on {len(info.documents):,} documents, with {info.parser}"
        )
    )
    print_table(("label", "examples"), info.labels.items())


@command.command()
@click.argument("name")
@required_server_option
@format_option()
def activate(name: str, server: str, output_format: str) -> None:
    """Put a model into service on every replica. `bundled` is always there to go back to."""
    info = classifier_client(server).activate(name)
    _say(output_format, f"{info.id} is in service.", _json(info))


@command.command()
@click.argument("name")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    required=True,
    help="A folder, or a .zip.",
)
@required_server_option
@format_option()
def export(name: str, out: Path, server: str, output_format: str) -> None:
    """Save a model, for --model or another server. It includes its training documents."""
    from tlink.classifier.model import Model

    exported = classifier_client(server).export(name)
    model = Model.from_export(exported, name)
    if out.suffix.lower() == ".zip":
        out.write_bytes(exported)
    else:
        model.save(out)
    _say(output_format, f"Saved {model.info.id} in {out}", {"id": model.info.id, "out": str(out)})


@command.command("import")
@click.argument("path", metavar="DIR")
@click.option("--name", help="Store it under this name.  [default: its own]")
@required_server_option
@format_option()
def import_model(path: str, name: str | None, server: str, output_format: str) -> None:
    """Store a model from a folder or an exported .zip, without activating it."""
    model = open_model(path)
    info = classifier_client(server).add(name or model.info.name, model.export())
    message = f"Stored {info.id}. Put it into service with: tlink models activate {info.name}"
    _say(output_format, message, _json(info))


@command.command()
@click.argument("name")
@required_server_option
@format_option()
def delete(name: str, server: str, output_format: str) -> None:
    """Delete a model that is not active. Jobs that started with it keep it."""
    classifier_client(server).delete(name)
    _say(output_format, f"Deleted {name}.", {"deleted": name})


def _json(info: ModelInfo) -> dict[str, object]:
    fields = {k: v for k, v in asdict(info).items() if k not in ("documents", "sentences")}
    return {"name": info.name, "examples": info.examples, **fields}


def _say(output_format: str, message: str, result: dict[str, object]) -> None:
    if output_format == "json":
        print_json(result)
    else:
        click.echo(printable(message))

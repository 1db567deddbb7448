"""`tlink models`."""

from pathlib import Path

import click

from tlink import api
from tlink.cli.options import format_option
from tlink.cli.output import print_json, print_parts, say
from tlink.cli.serving import (
    required_server_option,
)


@click.group()
def command() -> None:
    """List, activate, export, import and delete a server's models."""


@command.command("list")
@required_server_option
@format_option()
def list_models(server: str, output_format: str) -> None:
    """List the models. A star marks the active one."""
    models = api.list_models(server=server)
    if output_format == "json":
        print_json({"models": [model.record() for model in models]})
    else:
        print_parts(models.parts())


@command.command()
@click.argument("name", required=False)
@required_server_option
@format_option()
def show(name: str | None, server: str, output_format: str) -> None:
    """Describe a model, or the active one."""
    model = api.describe_model(name, server=server)
    if output_format == "json":
        print_json(model.record() | {"documents": model.info.documents})
    else:
        print_parts(model.parts())


@command.command()
@click.argument("name")
@required_server_option
@format_option()
def activate(name: str, server: str, output_format: str) -> None:
    """Put a model into service on every replica. `bundled` is always there to go back to."""
    model = api.activate_model(name, server=server)
    say(output_format, f"{model.info.id} is in service.", **model.record())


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
    model = api.export_model(name, out, server=server)
    say(output_format, f"Saved {model.info.id} in {out}", id=model.info.id, out=str(out))


@command.command("import")
@click.argument("path", metavar="DIR")
@click.option("--name", help="Store it under this name.  [default: its own]")
@required_server_option
@format_option()
def import_model(path: str, name: str | None, server: str, output_format: str) -> None:
    """Store a model from a folder or an exported .zip, without activating it."""
    model = api.import_model(path, name, server=server)
    info = model.info
    message = f"Stored {info.id}. Put it into service with: tlink models activate {info.name}"
    say(output_format, message, **model.record())


@command.command()
@click.argument("name")
@required_server_option
@format_option()
def delete(name: str, server: str, output_format: str) -> None:
    """Delete a model that is not active. Jobs that started with it keep it."""
    api.delete_model(name, server=server)
    say(output_format, f"Deleted {name}.", deleted=name)

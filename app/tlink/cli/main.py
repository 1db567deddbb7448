"""The `tlink` command: finds the subcommands, and turns errors into one message."""

import gc
import io
import os
import pkgutil
import sys
from importlib import import_module

import click

from tlink.cli import commands
from tlink.cli.output import FLAGS, with_flags
from tlink.reports.layout import printable
from tlink.runtime.errors import OptionError, TlinkError
from tlink.runtime.garbage import RARE


class Commands(click.Group):
    """A subcommand for each module of `commands`, imported only when it is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        command.name = cmd_name
        ctx.meta[FLAGS] = _flags_of(command)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except OptionError as error:
            raise click.UsageError(_shown(str(error), ctx)) from error
        except TlinkError as error:
            raise click.ClickException(_shown(str(error), ctx)) from error
        except ModuleNotFoundError as error:
            if error.name != "fcntl":  # file locks, which Windows has in another form
                raise
            raise click.ClickException(
                "this needs Linux or macOS: on Windows, run it in WSL or Docker"
            ) from error
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
            raise click.ClickException(_shown(f"{place}{error.strerror or error}", ctx)) from error


def _shown(message: str, context: click.Context) -> str:
    """A message may quote a file, and so hold codes that a terminal would obey."""
    return "\n".join(map(printable, with_flags(message, context).split("\n")))


def _flags_of(command: click.Command) -> set[str]:
    """The flags of a command, and of its subcommands."""
    own = {flag for parameter in command.params for flag in parameter.opts}
    subcommands = command.commands.values() if isinstance(command, click.Group) else ()
    return own.union(*map(_flags_of, subcommands))


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tlink")
@click.pass_context
def cli(context: click.Context) -> None:
    """Find the events and times in English text, and say how they relate.

    Start with: tlink annotate article.txt --date 2024-03-13
    """
    # Looking for cycles takes up to a tenth of a command's time. Servers and workers have a
    # setting of their own.
    if context.invoked_subcommand not in ("serve", "worker"):
        gc.set_threshold(*RARE)


def main() -> None:
    """Runs the command, with the process's arguments."""
    # Windows gives a redirected stream the system's code page, which lacks most characters.
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    # Freeing a large result object by object takes a twentieth of the run, and the system frees it
    # at once. So a command may leave it in this list: a frozen cycle, which Python never frees.
    results: list[object] = []
    results.append(results)
    try:
        cli(sys.argv[1:], prog_name="tlink", obj=results)
    finally:
        gc.freeze()

"""A campaign's files: work for platforms, their results, labels, and the whole campaign."""

from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

import click

from tlink import api
from tlink.cli.campaign.connect import campaign_command, server_command
from tlink.cli.output import print_json, print_parts, say, say_written, show, warn
from tlink.cli.paths import FILE, FOLDER, OutputFile
from tlink.cli.terminal import Terminal

_url_option = click.option("--url", help="A Label Studio server, in place of files.")
_key_option = click.option(
    "--key-variable",
    metavar="NAME",
    default="LABEL_STUDIO_API_KEY",
    show_default=True,
    help="The environment variable with its access token.",
)


@campaign_command
@click.option(
    "--to",
    "platform",
    type=click.Choice(["label-studio", "mturk"], case_sensitive=False),
    required=True,
    help="The platform.",
)
@click.option("--out", type=FOLDER, help="A new or empty folder.")
@_url_option
@_key_option
def send(
    campaign: "api.Campaign",
    platform: str,
    out: Path | None,
    url: str | None,
    key_variable: str,
    output_format: str,
) -> None:
    """Write the open items, with gold among them, as a platform's files or projects.

    Their price is set aside, and nobody else is asked, until you `collect` or `recall` them.
    """
    if url and platform == "label-studio" and not out:
        links = campaign.publish(url, key_variable=key_variable)
        say(output_format, f"Send your annotators to {' and '.join(links)}", links=links)
        return
    if url or not out:
        raise click.UsageError("give --out or, for Label Studio, --url")
    files = campaign.send(platform, out)
    names = ", ".join(file.name for file in files)
    advice = "Ask for N workers an item in a file named items-xN."
    if platform == "label-studio":
        advice += " Label Studio's free edition has no page for that, so it needs --url."
    say(output_format, f"Wrote {names} to {out}. {advice}", files=list(map(str, files)))


@campaign_command
@click.argument("files", metavar="[FILE]...", type=FILE, nargs=-1)
@_url_option
@_key_option
def collect(
    campaign: "api.Campaign",
    files: tuple[Path, ...],
    url: str | None,
    key_variable: str,
    output_format: str,
) -> None:
    """Import a platform's results. Importing them again takes only what is new or rejected."""
    if bool(url) == bool(files):
        raise click.UsageError("give either FILE... or --url")
    published = campaign.collect_published(url, key_variable=key_variable) if url else {}
    if url and not published:
        warn("Nothing has been annotated there yet.")
    for source, report in chain(published.items(), ((str(f), campaign.collect(f)) for f in files)):
        skipped = "".join(f"; {why}: {count:,}" for why, count in report.skipped.items())
        text = f"{source}: new judgments: {report.added:,}{skipped}"
        if report.withdrawn:
            text += f"; taken out of the labels and the spending: {report.withdrawn:,}"
        say(output_format, text, file=source, **asdict(report))
        if "over the budget" in report.skipped:
            budget = f"tlink campaign budget {campaign.name}"
            warn(f"To take the rest, raise `{budget}` and collect again.")


@campaign_command
def recall(campaign: "api.Campaign", output_format: str) -> None:
    """Stop waiting for a platform, so that its items can go out again.

    First close the batch on the platform, and collect what it has.
    """
    campaign.recall()
    say(output_format, "Nothing is awaited from a platform now.", recalled=campaign.name)


@campaign_command
@click.option("--tied", is_flag=True, help="Only the ties, for `tlink campaign settle`.")
@click.option("--out", type=OutputFile(), help="Write them to a CSV or xlsx file.")
def results(campaign: "api.Campaign", tied: bool, out: Path | None, output_format: str) -> None:
    """List each item's aggregated answer."""
    if out:
        say_written(campaign.save_results(out, tied=tied), out, output_format)
    else:
        _list(campaign.results(tied=tied), output_format)


@campaign_command
@click.option("--discarded", is_flag=True, help="List stopped workers' judgments instead.")
@click.option("--out", type=OutputFile(), help="Write a CSV or xlsx file for `tlink crowd score`.")
def judgments(
    campaign: "api.Campaign", discarded: bool, out: Path | None, output_format: str
) -> None:
    """List every single judgment, without the gold."""
    if out:
        say_written(campaign.save_judgments(out, discarded=discarded), out, output_format)
    else:
        _list(campaign.judgments(discarded=discarded), output_format)


@campaign_command
@click.option("--out", type=OutputFile(), help="The file to write.  [default: NAME.zip]")
def export(campaign: "api.Campaign", out: Path | None, output_format: str) -> None:
    """Save a whole campaign: its plan, pool, judgments, workers and models."""
    path = campaign.export(out)
    say(output_format, f"Wrote {path}.", file=str(path))


@server_command
@click.argument("file", type=FILE)
@click.option("--name", default="", help="Call it this, and not by its exported name.")
def import_(file: Path, name: str, server: str, output_format: str) -> None:
    """Restore a campaign from `tlink campaign export`."""
    show(api.import_campaign(file, name, server=server, reporter=Terminal()), output_format)


@campaign_command
@click.confirmation_option(prompt="Delete the campaign and all its judgments?")
def delete(campaign: "api.Campaign", output_format: str) -> None:
    """Delete a campaign and its judgments. Its models stay."""
    campaign.delete()
    say(output_format, f"Deleted {campaign.name}.", deleted=campaign.name)


def _list(values: "api.Listing[Any]", output_format: str) -> None:
    if output_format == "json":
        for value in values:
            print_json(value)
    else:
        print_parts(values.parts())

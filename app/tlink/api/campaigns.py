"""Creates, lists and imports the campaigns of a server."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tlink.api.campaign_input import Gold, checked_budget, gold_questions, split_names
from tlink.api.campaign_reporting import report_of
from tlink.api.campaign_results import CampaignReport, NewCampaign
from tlink.api.inputs import FilePath, Inputs, read_documents, take_fields
from tlink.api.reporting import Failures, Reporter
from tlink.api.results import Listing, fields_of
from tlink.api.services import connect
from tlink.client.campaigns import CampaignClient
from tlink.protocols.campaigns import Plan, Team
from tlink.protocols.items import Item, Kind
from tlink.protocols.tasks import Design
from tlink.reports.campaigns import campaigns_table
from tlink.runtime.errors import InputError


def create_campaign(
    name: str,
    *pool: Inputs,
    budget: int | str,
    task: str = "relations",
    items: FilePath | Iterable[FilePath | Item] = (),
    invite: str | Iterable[str] = (),
    gold: "Gold | None" = None,
    server: str | None = None,
    reporter: Reporter | None = None,
    **options: Any,
) -> NewCampaign:
    """Starts a campaign on a pool of text, and sends out its test set and first round.

    `budget` is items (500), money ("300usd") or "all". Except for relations, `items` may stand in
    for the pool: those of `repair_candidates`, or files of them. The `options` are the fields of
    `Plan` and `Design`, such as `rounds` and `judgments`, and those for reading the pool.
    """
    failures = Failures(reporter := reporter or Reporter())
    design = Design(Kind(task), **take_fields(Design, options))
    amount = checked_budget(budget)
    settings = take_fields(Plan, options)
    if "price" in settings:
        settings["price"] = str(settings["price"])
    plan = Plan(design, amount, **settings)
    questions = gold_questions(gold, design.kind) if gold else []
    team = Team(tuple(split_names(invite)), tuple(questions), owner=True)
    documents = reporter.counting(
        failures.skip(read_documents(pool, options, reporter)), "documents"
    )
    with connect(server) as connection:
        launched = CampaignClient(connection).launch(name, plan, team, documents, _items(items))
    failures.finish()
    return NewCampaign(launched.links, launched.owner_link, report_of(launched.campaign, reporter))


def list_campaigns(*, server: str | None = None) -> Listing[CampaignReport]:
    """The status of every campaign, in alphabetical order."""
    with connect(server) as connection:
        client = CampaignClient(connection)
        reports = (CampaignReport(**fields_of(client.status(name))) for name in client.names())
        return Listing(reports, lambda listed: [campaigns_table(listed)])


def import_campaign(
    file: FilePath, name: str = "", *, server: str | None = None, reporter: Reporter | None = None
) -> CampaignReport:
    """Restores a campaign from its export, under its own name unless given another."""
    with connect(server) as connection:
        try:
            status = CampaignClient(connection).restore(Path(file).read_bytes(), name)
        except InputError as error:
            raise InputError(f"{file}: {error}") from error
    return report_of(status, reporter or Reporter())


def _items(given: FilePath | Iterable[FilePath | Item]) -> list[Item]:
    from tlink.formats.tables.items import read_items

    items = []
    for each in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        items += (
            [each] if isinstance(each, Item) else read_items(Path(each).read_bytes(), str(each))
        )
    return items

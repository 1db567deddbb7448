"""One campaign on a server: its rounds, its people, its answers and its files."""

import os
import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias

from tlink.active.campaigns.running import run_rounds
from tlink.api import campaign_workers as workers
from tlink.api.campaign_results import Activated, CampaignReport, Invitations
from tlink.api.inputs import Place
from tlink.api.reporting import Reporter
from tlink.api.results import Listing, fields_of
from tlink.api.services import connect
from tlink.client.campaigns import CampaignClient
from tlink.client.classifier import ClassifierClient
from tlink.client.tasks import TaskClient
from tlink.protocols.campaigns import CampaignStatus, RoundStatus
from tlink.protocols.studies import Study
from tlink.protocols.tasks import (
    Action,
    GoldStatus,
    ImportReport,
    Item,
    ItemResult,
    Judgment,
    Kind,
    Platform,
    Standing,
)
from tlink.reports import campaigns as tables
from tlink.reports.layout import Table
from tlink.runtime.destinations import check_empty
from tlink.runtime.errors import OptionError, TlinkError, UnavailableError
from tlink.runtime.files import write_file, write_files

if TYPE_CHECKING:
    from tlink.crowd.endpoints.label_studio import LabelStudio

LABEL_STUDIO_KEY = "LABEL_STUDIO_API_KEY"

Gold: TypeAlias = Place | Iterable[Item]
"""Gold questions, or a table of them."""


class Campaign:
    """A campaign that exists. It holds a connection, which `close` or a `with` block ends."""

    def __init__(
        self, name: str, *, server: str | None = None, reporter: Reporter | None = None
    ) -> None:
        self.name, self._reporter = name, reporter or Reporter()
        self._connection = connect(server)
        self._campaigns = CampaignClient(self._connection)
        self._tasks = TaskClient(self._connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the connection. The campaign goes on."""
        self._connection.close()

    def status(self) -> CampaignReport:
        """Spending, progress, agreement, workers, and accuracy by round."""
        return report_of(self._campaigns.status(self.name), self._reporter)

    def advance(self, *, partial: bool = False) -> CampaignReport:
        """Retrains and sends out the next round: with `partial`, though some items are open."""
        return report_of(self._campaigns.advance(self.name, partial=partial), self._reporter)

    def run(self) -> CampaignReport:
        """Advances each round as its judgments come in, until the budget is spent."""
        told: set[str] = set()
        announced, is_away = 0, False
        for news in run_rounds(self.name, self._campaigns, self._tasks):
            was_away, is_away = is_away, isinstance(news, UnavailableError)
            if isinstance(news, UnavailableError):
                if not was_away:
                    self._reporter.warn(f"Waiting for the server: {news}")
                continue
            if isinstance(news, RoundStatus):
                self._reporter.note(f"Round {news.number}: {tables.describe_gain(news.gain)}")
                continue
            for warning in set(news.warnings) - told:
                self._reporter.warn(warning)
            told = set(news.warnings)
            if not news.finished and news.items != announced:
                self._reporter.note(f"Waiting for {news.wanted:,} judgments.")
                announced = news.items
        return self.status()

    def set_budget(self, budget: int | str) -> CampaignReport:
        """Changes the whole budget, with what is already spent. "all" is the whole pool."""
        status = self._campaigns.set_budget(self.name, checked_budget(budget))
        return report_of(status, self._reporter)

    def activate(self, round: int | None = None, *, anyway: bool = False) -> Activated:
        """Puts a round's model into service: by default the latest. 0 is the starting model.

        One that is worse, or whose labels have since changed, is refused unless wanted `anyway`.
        """
        chosen = self._campaigns.activate(self.name, round, anyway=anyway)
        model = ClassifierClient(self._connection).describe(chosen.model)
        return Activated(model.id, chosen.number, chosen.gain)

    def invite(self, annotators: str | Iterable[str] = (), *, owner: bool = False) -> Invitations:
        """Makes personal links, and with `owner` the owner's. Each replaces the old one."""
        if not ((names := split_names(annotators)) or owner):
            raise OptionError("name at least one annotator, or give `owner`")
        standings = self._standings()
        links = self._tasks.invite(self.name, names)
        for name in links:
            if standings.get(name) is Standing.ACTIVE:
                self._reporter.warn(f"{name} had a link already, which no longer works.")
            elif standings.get(name) is Standing.STOPPED:
                self._reporter.warn(f"{name} is stopped, and gets no items until reinstated.")
        return Invitations(links, self._tasks.invite_owner(self.name) if owner else None)

    def open_study(
        self,
        *,
        people: int,
        items: int,
        code: str = "",
        parameter: str = "PROLIFIC_PID",
        return_url: str = "",
    ) -> workers.OpenStudy:
        """Makes one link for paid strangers, or changes the terms of the study that is open.

        The completion `code` is made up unless given. By default they are sent back to Prolific.
        """
        status = self._campaigns.status(self.name)
        code = code or (
            status.task.study.code if status.task.study else secrets.token_hex(4).upper()
        )
        if parameter == "PROLIFIC_PID" and not return_url:
            return_url = workers.PROLIFIC_RETURN + code
        study = Study(people, items, code, parameter, return_url)
        link = self._tasks.set_study(self.name, study)
        return workers.opened_study(status, study, link, self._reporter)

    def close_study(self) -> None:
        """Ends the study's link. Those who have begun can finish."""
        self._tasks.set_study(self.name, None)

    def payments(self) -> Listing[workers.Payment]:
        """Who has answered, and what their answers are worth."""
        found = workers.payments_of(self._campaigns.status(self.name))
        return Listing(found, lambda listed: [workers.payments_table(listed)])

    def save_payments(self, out: Place) -> int:
        """Writes `payments` as CSV or xlsx, and gives the number of rows."""
        return _save(workers.payments_table(self.payments()), out)

    def work(
        self,
        *,
        url: str,
        model: str,
        budget: int | str,
        input_price: float | str = 0,
        output_price: float | str = 0,
        key_variable: str | None = None,
        reply_tokens: int = 300,
        decisive: bool = False,
        follow: bool = False,
    ) -> workers.ModelWork:
        """Has a language model answer items, which are sent to the OpenAI-compatible `url`.

        `budget` is this run's: items (200), or money ("5usd") at the prices of a million tokens.
        Where a `decisive` model agrees with tlink, no person is asked; elsewhere it has no vote.
        With `follow` it waits for later rounds. `key_variable` names where the API key is.
        """
        self._campaigns.status(self.name)  # an older campaign then marks its test set
        amounts = str(budget), str(input_price), str(output_price)
        order = workers.ModelOrder(
            url, model, *amounts, key_variable, reply_tokens, decisive, follow
        )
        return workers.let_model_work(self._tasks, self.name, order, self._reporter)

    def revoke(self, worker: str) -> None:
        """Withdraws a worker's link, and keeps their work."""
        self._tasks.review(self.name, Action.REVOKE, worker)

    def stop(self, worker: str) -> None:
        """Stops a worker, and sends their items out again."""
        self._tasks.review(self.name, Action.STOP, worker)

    def reinstate(self, worker: str) -> None:
        """Takes a stopped worker back, with their work."""
        self._tasks.review(self.name, Action.REINSTATE, worker)
        if self._standings()[worker] is Standing.REVOKED:
            self._reporter.warn(f"{worker}'s answers count again, but they have no link.")

    def settle(self, item: str, answer: str | Sequence[str]) -> None:
        """Gives an item's answer, or corrects a gold question's. An empty one clears it."""
        labels = answer.split() if isinstance(answer, str) else answer
        if labels and self._tasks.status(self.name, brief=True).design.kind is Kind.DATES:
            labels = [" ".join(labels)]
        self._tasks.review(self.name, Action.SETTLE, item, labels)

    def gold(self) -> Listing[GoldStatus]:
        """The gold questions, the most missed first."""
        return Listing(self._tasks.gold(self.name), lambda found: [tables.gold_table(found)])

    def add_gold(self, questions: Gold) -> int:
        """Adds or corrects gold questions, and says how many."""
        kind = self._tasks.status(self.name, brief=True).design.kind
        return self._tasks.add(self.name, gold_questions(questions, kind))

    def send(self, platform: str, out: Place) -> list[Path]:
        """Writes the open items as a platform's files, in a new or empty folder.

        Their price is set aside, and nobody else is asked, until they are collected or recalled.
        """
        check_empty(folder := Path(out))  # an old batch left in it would be paid for twice
        folder.mkdir(parents=True, exist_ok=True)
        status = self._campaigns.status(self.name)
        if platform == Platform.MTURK and status.limit and not status.plan.fee:
            self._reporter.warn(
                "Mechanical Turk adds 20% or more to the price, which this budget leaves out. "
                "Give a campaign its `fee` when you create it."
            )
        files = self._tasks.export_items(self.name, Platform(platform))
        paths = [folder / Path(name).name for name in files]
        write_files(dict(zip(paths, files.values(), strict=True)))
        return paths

    def collect(self, file: Place) -> ImportReport:
        """Imports a platform's results. Importing them again changes nothing."""
        return self._tasks.import_results(self.name, os.fspath(file), Path(file).read_bytes())

    def publish(self, url: str, *, key_variable: str = LABEL_STUDIO_KEY) -> list[str]:
        """As `send`, but makes the projects on a Label Studio server, and gives their links."""
        studio = self._label_studio(url, key_variable)
        files = self._tasks.export_items(self.name, Platform.LABEL_STUDIO)
        try:
            return list(studio.publish(self.name, files))
        except TlinkError as error:
            advice = "Delete any project that it made, and `recall` the items"
            raise type(error)(f"{error}. {advice}") from error

    def collect_published(
        self, url: str, *, key_variable: str = LABEL_STUDIO_KEY
    ) -> dict[str, ImportReport]:
        """Imports the annotations of the projects that `publish` made, and reports on each."""
        exports = self._label_studio(url, key_variable).results(self.name)
        return {name: self._tasks.import_results(self.name, name, each) for name, each in exports}

    def recall(self) -> None:
        """Stops waiting for a platform, so that its items can go out again."""
        self._tasks.review(self.name, Action.RECALL, "")

    def results(self, *, tied: bool = False) -> Listing[ItemResult]:
        """Each item's aggregated answer or, with `tied`, only the ties."""
        found = (r for r in self._tasks.results(self.name) if not tied or r.outcome == "tied")
        return Listing(found, lambda listed: [tables.results_table(listed)])

    def judgments(self, *, discarded: bool = False) -> Listing[Judgment]:
        """Every single judgment, without the gold. With `discarded`, stopped workers' instead."""
        found = (j for j in self._tasks.judgments(self.name) if j.discarded == discarded)
        return Listing(found, lambda listed: [tables.judgments_table(listed)])

    def save_results(self, out: Place, *, tied: bool = False) -> int:
        """Writes `results` as CSV or xlsx, and gives the number of rows."""
        return _save(tables.results_table(self.results(tied=tied)), out)

    def save_judgments(self, out: Place, *, discarded: bool = False) -> int:
        """Writes `judgments` as CSV or xlsx for `score_crowd`, and gives the number of rows."""
        columns = {each.item.id: each.item.columns for each in self._tasks.results(self.name)}
        return _save(tables.judgments_table(self.judgments(discarded=discarded), columns), out)

    def export(self, out: Place | None = None) -> Path:
        """Saves its plan, pool, judgments, workers and models: by default as NAME.zip."""
        content, path = self._campaigns.export(self.name), Path(out or f"{self.name}.zip")
        write_file(path, content, private=True)
        return path

    def delete(self) -> None:
        """Deletes the campaign and its judgments. Its models stay."""
        self._campaigns.delete(self.name)

    def _label_studio(self, url: str, key_variable: str) -> "LabelStudio":
        from tlink.crowd.endpoints.endpoint import key_in
        from tlink.crowd.endpoints.label_studio import LabelStudio

        studio = LabelStudio(url, key_in(key_variable))
        workers.warn_if_exposed(studio.is_exposed, self._reporter)
        return studio

    def _standings(self) -> dict[str, Standing]:
        task = self._tasks.status(self.name, brief=True)
        return {worker.name: worker.standing for worker in task.workers}


def report_of(status: CampaignStatus, reporter: Reporter) -> CampaignReport:
    """The status as a result that shows itself. Its warnings are reported."""
    for warning in (*status.warnings, *status.task.warnings):
        reporter.warn(warning)
    return CampaignReport(**fields_of(status))


def checked_budget(budget: int | str) -> str:
    """As a `Plan` has it. Refuses an empty one, which is what a shell makes of "$300"."""
    if not (amount := str(budget).strip()):
        raise OptionError("the budget is empty. For money write 300usd")
    return "" if amount.lower() == "all" else amount


def split_names(given: str | Iterable[str]) -> list[str]:
    """The names in one text or several, each of which may list some with commas."""
    lists = [given] if isinstance(given, str) else given
    return [name.strip() for names in lists for name in names.split(",") if name.strip()]


def gold_questions(given: Gold, kind: Kind) -> list[Item]:
    """The questions themselves, or those of a table."""
    if not isinstance(given, str | os.PathLike):
        return list(given)
    from tlink.formats.tables.items import GOLD_COLUMNS, read_gold
    from tlink.formats.tables.table import open_table

    with open_table(Path(given), GOLD_COLUMNS) as table:
        return read_gold(table, kind)


def _save(table: Table, out: Place) -> int:
    from tlink.formats.tables.replacing import replace_table

    rows = list(table.rows)
    replace_table(Path(out), list(table.header), rows)
    return len(rows)

"""One campaign on a server: its rounds, its people, its answers and its files."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from tlink.active.campaigns.running import run_rounds
from tlink.api.campaign_endpoints import (
    ModelWork,
    ModelWorkOptions,
    let_model_work,
    open_label_studio,
)
from tlink.api.campaign_input import Gold, checked_budget, gold_questions, split_names
from tlink.api.campaign_reporting import report_of, report_rounds
from tlink.api.campaign_results import Activated, CampaignReport, Invitations
from tlink.api.campaign_study import (
    OpenStudy,
    Payment,
    opened_study,
    payments_of,
    payments_table,
    study_terms,
)
from tlink.api.inputs import FilePath
from tlink.api.reporting import Reporter
from tlink.api.results import Listing
from tlink.api.services import connect
from tlink.client.campaigns import CampaignClient
from tlink.client.classifier import ClassifierClient
from tlink.client.tasks import TaskClient
from tlink.formats.own_files import replace_export
from tlink.protocols.items import Kind
from tlink.protocols.tasks import (
    GoldStatus,
    ImportReport,
    ItemJudgment,
    ItemResult,
    OwnerAction,
    Platform,
    Standing,
)
from tlink.reports import campaigns as tables
from tlink.reports.layout import Table
from tlink.runtime.destinations import check_empty
from tlink.runtime.errors import OptionError, TlinkError
from tlink.runtime.files import write_files

LABEL_STUDIO_KEY = "LABEL_STUDIO_API_KEY"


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
        report_rounds(run_rounds(self.name, self._campaigns, self._tasks), self._reporter)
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
    ) -> OpenStudy:
        """Makes one link for paid strangers, or changes the terms of the study that is open.

        The completion `code` is made up unless given. By default they are sent back to Prolific.
        """
        status = self._campaigns.status(self.name)
        study = study_terms(status, people, items, code, parameter, return_url)
        link = self._tasks.set_study(self.name, study)
        return opened_study(status, study, link, self._reporter)

    def close_study(self) -> None:
        """Ends the study's link. Those who have begun can finish."""
        self._tasks.set_study(self.name, None)

    def payments(self) -> Listing[Payment]:
        """Who has answered, and what their answers are worth."""
        found = payments_of(self._campaigns.status(self.name))
        return Listing(found, lambda listed: [payments_table(listed)])

    def save_payments(self, out: FilePath) -> int:
        """Writes `payments` as CSV or xlsx, and gives the number of rows."""
        return _save(payments_table(self.payments()), out)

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
    ) -> ModelWork:
        """Has a language model answer items, which are sent to the OpenAI-compatible `url`.

        `budget` is this run's: items (200), or money ("5usd") at the prices of a million tokens.
        Where a `decisive` model agrees with tlink, no person is asked; elsewhere it has no vote.
        With `follow` it waits for later rounds. `key_variable` names where the API key is.
        """
        self._campaigns.status(self.name)  # an older campaign then marks its test set
        amounts = str(budget), str(input_price), str(output_price)
        options = ModelWorkOptions(
            url, model, *amounts, key_variable, reply_tokens, decisive, follow
        )
        return let_model_work(self._tasks, self.name, options, self._reporter)

    def revoke(self, worker: str) -> None:
        """Withdraws a worker's link, and keeps their work."""
        self._tasks.review(self.name, OwnerAction.REVOKE, worker)

    def stop(self, worker: str) -> None:
        """Stops a worker, and sends their items out again."""
        self._tasks.review(self.name, OwnerAction.STOP, worker)

    def reinstate(self, worker: str) -> None:
        """Takes a stopped worker back, with their work."""
        self._tasks.review(self.name, OwnerAction.REINSTATE, worker)
        if self._standings()[worker] is Standing.REVOKED:
            self._reporter.warn(f"{worker}'s answers count again, but they have no link.")

    def settle(self, item: str, answer: str | Sequence[str]) -> None:
        """Gives an item's answer, or corrects a gold question's. An empty one clears it."""
        labels = answer.split() if isinstance(answer, str) else answer
        if labels and self._tasks.status(self.name, brief=True).design.kind is Kind.DATES:
            labels = [" ".join(labels)]
        self._tasks.review(self.name, OwnerAction.SETTLE, item, labels)

    def gold(self) -> Listing[GoldStatus]:
        """The gold questions, the most missed first."""
        return Listing(self._tasks.gold(self.name), lambda found: [tables.gold_table(found)])

    def add_gold(self, questions: Gold) -> int:
        """Adds or corrects gold questions, and says how many."""
        kind = self._tasks.status(self.name, brief=True).design.kind
        return self._tasks.add(self.name, gold_questions(questions, kind))

    def send(self, platform: str, out: FilePath) -> list[Path]:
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

    def collect(self, file: FilePath) -> ImportReport:
        """Imports a platform's results. Importing them again changes nothing."""
        return self._tasks.import_results(self.name, os.fspath(file), Path(file).read_bytes())

    def publish(self, url: str, *, key_variable: str = LABEL_STUDIO_KEY) -> list[str]:
        """As `send`, but makes the projects on a Label Studio server, and gives their links."""
        studio = open_label_studio(url, key_variable, self._reporter)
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
        exports = open_label_studio(url, key_variable, self._reporter).results(self.name)
        return {name: self._tasks.import_results(self.name, name, each) for name, each in exports}

    def recall(self) -> None:
        """Stops waiting for a platform, so that its items can go out again."""
        self._tasks.review(self.name, OwnerAction.RECALL, "")

    def results(self, *, tied: bool = False) -> Listing[ItemResult]:
        """Each item's aggregated answer or, with `tied`, only the ties."""
        found = (r for r in self._tasks.results(self.name) if not tied or r.outcome == "tied")
        return Listing(found, lambda listed: [tables.results_table(listed)])

    def judgments(self, *, discarded: bool = False) -> Listing[ItemJudgment]:
        """Every single judgment, without the gold. With `discarded`, stopped workers' instead."""
        found = (j for j in self._tasks.judgments(self.name) if j.discarded == discarded)
        return Listing(found, lambda listed: [tables.judgments_table(listed)])

    def save_results(self, out: FilePath, *, tied: bool = False) -> int:
        """Writes `results` as CSV or xlsx, and gives the number of rows."""
        return _save(tables.results_table(self.results(tied=tied)), out)

    def save_judgments(self, out: FilePath, *, discarded: bool = False) -> int:
        """Writes `judgments` as CSV or xlsx for `score_crowd`, and gives the number of rows."""
        columns = {each.item.id: each.item.columns for each in self._tasks.results(self.name)}
        return _save(tables.judgments_table(self.judgments(discarded=discarded), columns), out)

    def export(self, out: FilePath | None = None) -> Path:
        """Saves its plan, pool, judgments, workers and models: by default as NAME.zip."""
        content, path = self._campaigns.export(self.name), Path(out or f"{self.name}.zip")
        replace_export(path, content)
        return path

    def delete(self) -> None:
        """Deletes the campaign and its judgments. Its models stay."""
        self._campaigns.delete(self.name)

    def _standings(self) -> dict[str, Standing]:
        task = self._tasks.status(self.name, brief=True)
        return {worker.name: worker.standing for worker in task.workers}


def _save(table: Table, out: FilePath) -> int:
    from tlink.formats.tables.replacing import replace_table

    rows = list(table.rows)
    replace_table(Path(out), list(table.header), rows)
    return len(rows)

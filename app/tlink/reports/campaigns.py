"""A campaign's status, links, answers and gold questions, as lines and tables."""

from collections.abc import Iterable, Iterator, Mapping

from tlink.protocols.campaigns import CampaignStatus, Gain
from tlink.protocols.tasks import GoldStatus, ItemResult, Judgment
from tlink.reports.layout import Part, Table

_VERDICTS = {"better": "better", "worse": "worse", "cannot-tell": "cannot tell yet"}


def describe_gain(gain: Gain | None) -> str:
    """A round's gain in accuracy, its interval, and the verdict."""
    if gain is None:
        return "cannot tell yet"
    interval = f"{gain.low:+.3f} to {gain.high:+.3f}"
    return f"{gain.difference:+.3f} ({interval}): {_VERDICTS[gain.verdict]}"


def status_parts(status: CampaignStatus) -> Iterator[Part]:
    """Spending, progress and agreement, and then the rounds and the workers."""
    task = status.task
    budget = f"{status.spent:,.2f}" + (f" of {status.limit:,.2f}" if status.limit else "")
    lines = {
        "Campaign": f"{status.name} ({task.design.kind}), {status.stage}",
        "Items": f"{task.items - task.open:,} of {task.items:,} done ({task.tied:,} tied, "
        f"{task.bad:,} bad); the pool has {status.pool:,}",
        "Spent": f"{budget} on {task.paid:,} judgments ({task.kept:,} kept, {task.gold:,} gold, "
        f"{task.discarded:,} discarded)",
    }
    if task.agreement is not None:
        alpha = "" if task.alpha is None else f", alpha {task.alpha:.3f}"
        lines["Agreement"] = f"{task.agreement:.3f}{alpha}"
    if status.rounds:
        lines["Test set"] = f"{status.test_labels:,} of {status.test_items:,} pairs labelled"
    for name, line in {**lines, "Next": _next_step(status)}.items():
        yield f"{name:<10} {line}"
    if status.rounds:
        yield ""
        yield Table(
            ["round", "items", "labels", "model", "accuracy", "gain (95% interval)"],
            [
                [r.number, r.items, r.labels, r.model or None, r.accuracy, gain]
                for r in status.rounds
                for gain in [describe_gain(r.gain) if r.number and r.model else None]
            ],
        )
    if task.workers:
        yield ""
        yield Table(
            ["worker", "standing", "judgments", "gold right", "quality"],
            [
                [w.name, w.standing, w.judgments, f"{right} of {w.gold_answered}", w.quality]
                for w in task.workers
                for right in [w.gold_answered - w.gold_missed]
            ],
        )


def _next_step(status: CampaignStatus) -> str:
    if status.stage == "collecting":
        return f"tlink campaign run {status.name}, which waits for {status.task.wanted:,} judgments"
    step = "advance" if status.stage == "ready" else "activate" if status.rounds else "results"
    return f"tlink campaign {step} {status.name}"


def link_parts(links: Mapping[str, str], owner_link: str) -> Iterator[Part]:
    """The annotators' links, and the owner's."""
    if links:
        yield "Send each annotator their own link. Links are shown only once."
    rows = [*links.items(), *([("(your page)", owner_link)] if owner_link else [])]
    yield Table(["name", "link"], rows)


def campaigns_table(statuses: Iterable[CampaignStatus]) -> Table:
    """A row for each campaign."""
    return Table(
        ["name", "task", "stage", "items", "open", "spent"],
        [
            [s.name, s.task.design.kind, s.stage, s.task.items, s.task.open, f"{s.spent:,.2f}"]
            for s in statuses
        ],
    )


def results_table(results: Iterable[ItemResult]) -> Table:
    """A row for each item, with its aggregated answer."""
    header = ["id", "outcome", "judgments", "answer", "scores", "sentence"]
    return Table(header, list(map(_result_row, results)))


def judgments_table(
    judgments: Iterable[Judgment], columns: Mapping[str, Mapping[str, object]] | None = None
) -> Table:
    """A row for each label of each judgment, followed by the `columns` of its item."""
    columns = columns or {}
    header = ["unit", "worker", "answer", "reason", *next(iter(columns.values()), ())]
    rows = [
        [each.item, each.worker, label, each.reason, *columns.get(each.item, {}).values()]
        for each in judgments
        for label in each.answer
    ]
    return Table(header, rows)


def gold_table(questions: Iterable[GoldStatus]) -> Table:
    """A row for each gold question."""
    return Table(
        ["id", "answered", "missed", "answer", "sentence"],
        [
            [q.item.id, q.answered, q.missed, " ".join(q.item.gold) or "retired", q.item.marked]
            for q in questions
        ],
    )


def _result_row(result: ItemResult) -> list[object]:
    ranked = sorted(result.scores.items(), key=lambda each: (-each[1], each[0]))
    scores = " ".join(f"{label}={score:.2f}" for label, score in ranked)
    answer = " ".join(result.answer)
    return [result.item.id, result.outcome, result.judgments, answer, scores, result.item.marked]

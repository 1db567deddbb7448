"""A campaign's status, links, answers and gold questions, as lines and tables."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest

from tlink.protocols.campaigns import CampaignStatus, Gain
from tlink.protocols.tasks import GoldStatus, ItemJudgment, ItemResult
from tlink.reports.layout import Part, Table

_VERDICTS = {"better": "better", "worse": "worse", "cannot-tell": "cannot tell yet"}


def describe_gain(gain: Gain | None) -> str:
    """A round's gain on the test set, its interval, and the verdict."""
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
    if task.by_model:
        lines["By model"] = f"{task.by_model:,} more judgments, on a budget of their own"
    if task.study:
        joined = sum(worker.role == "participant" for worker in task.workers)
        lines["Study"] = f"open, with {joined:,} of {task.study.people:,} places taken"
    if task.agreement is not None:
        alpha = "" if task.alpha is None else f", alpha {task.alpha:.3f}"
        lines["Agreement"] = f"{task.agreement:.3f}{alpha}"
    if status.rounds:
        lines["Test set"] = f"{status.test_labels:,} of {status.test_items:,} items labelled"
    if status.in_service:
        lines["In service"] = status.in_service
    for name, line in {**lines, "Next": _next_step(status)}.items():
        yield f"{name:<10} {line}"
    if status.rounds:
        yield ""
        yield _rounds_table(status)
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


def _rounds_table(status: CampaignStatus) -> Table:
    rounds, is_ticked = status.rounds, status.plan.design.kind.is_ticked
    columns: dict[str, list[object]] = {
        "round": [each.number for each in rounds],
        "items": [each.items for each in rounds],
        "labels": [each.labels for each in rounds],
        "model-made": [each.model_made for each in rounds],
        "model": [each.model or None for each in rounds],
        "F1" if is_ticked else "accuracy": [each.accuracy for each in rounds],
        "on rarer labels": [each.rare_accuracy for each in rounds],
        "gain (95% interval)": [
            describe_gain(each.gain) if each.number and each.model else None for each in rounds
        ],
    }
    if not any(each.model_made for each in rounds):
        del columns["model-made"]
    if is_ticked:
        del columns["on rarer labels"]
    return Table(list(columns), list(zip(*columns.values(), strict=True)))


def _next_step(status: CampaignStatus) -> str:
    name = status.name
    if status.stage == "collecting":
        return f"tlink campaign run {name}, which waits for {status.task.wanted:,} judgments"
    if status.stage == "ready" or not status.rounds:
        return f"tlink campaign {'advance' if status.rounds else 'results'} {name}"
    if status.advised is None:
        return f"no round improves on the starting model; tlink campaign budget {name} buys another"
    if status.rounds[status.advised].model == status.in_service:
        return "nothing: the campaign's model is in service"
    is_latest = status.advised == status.rounds[-1].number
    return f"tlink campaign activate {name}" + ("" if is_latest else f" --round {status.advised}")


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
    header = ["id", "outcome", "judgments", "answer", "scores", "sentence", "words", "made by"]
    return Table(header, list(map(_result_row, results)))


def judgments_table(
    judgments: Iterable[ItemJudgment], columns: Mapping[str, Mapping[str, object]] | None = None
) -> Table:
    """A row for each label of each judgment, followed by the `columns` of its item."""
    columns = columns or {}
    header = ["unit", "worker", "answer", "reason", *next(iter(columns.values()), ())]
    rows = [
        [
            *(each.item, each.worker, label, each.reason, *columns.get(each.item, {}).values()),
            *(words, "model" if each.by_model else "person"),
        ]
        for each in judgments
        for label, words in zip_longest(each.answer, each.words, fillvalue="")
    ]
    return Table([*header, "words", "made by"], rows)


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
    cells: list[object] = [result.item.id, result.outcome, result.judgments, answer, scores]
    words = "; ".join(result.item.words_of(result.answer))
    return [*cells, result.item.marked, words, _made_by(result)]


def _made_by(result: ItemResult) -> str:
    if result.outcome == "settled":
        return "owner"
    makers = {"people": result.judgments - result.by_model, "model": result.by_model}
    return " and ".join(maker for maker, judgments in makers.items() if judgments)

"""Scoring as a stored job, for batches and plain Celery clients."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import msgspec

from tlink.jobs import Json
from tlink.jobs.kinds import Arguments, JobKind, Run
from tlink.protocols.scores import CrowdInput, Judgment, Options, Reading
from tlink.runtime.errors import InputError

_FIELDS = ("unit", "worker", "answer", "submitted", "gold")


class ScoreArguments(Arguments):
    """The labels of a closed task, and the `Options` that a job may set."""

    labels: tuple[str, ...] = ()
    method: str = Options.method
    min_judgments: int = Options.min_judgments
    min_gold_accuracy: float = Options.min_gold_accuracy
    min_gold_answers: int = Options.min_gold_answers

    @property
    def options(self) -> Options:
        return Options(**self.model_dump(exclude={"labels"}))


def _prepare(arguments: ScoreArguments) -> ScoreArguments:
    from tlink.crowd.aggregators import check_options

    check_options(arguments.options)
    return arguments


def _finish(arguments: ScoreArguments, run: Run) -> dict[str, Json]:
    """The units and workers are the results, each with its `kind`. The rest is the summary."""
    from tlink.crowd.metrics import MeasuredScorer

    run.progress("scoring", 0)
    reading = Reading(labels=arguments.labels)
    work = CrowdInput(judgments=_judgments(run), reading=reading, options=arguments.options)
    scores = MeasuredScorer().score(work)
    for kind, scored in (("unit", scores.units), ("worker", scores.workers)):
        run.emit({"kind": kind, **each} for each in msgspec.to_builtins(scored))
    counts = {"units": len(scores.units), "workers": len(scores.workers)}
    return asdict(replace(scores, units=[], workers=[])) | counts


def _judgments(run: Run) -> Iterator[Judgment]:
    from tlink.crowd.exports.answers import labels_in

    def texts(value: Json) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, labels_in(value))))

    for row, item in enumerate(run.items(), 1):
        if plain := _plain_judgment(item, row):
            yield plain
            continue
        fields = item if isinstance(item, dict) else {}
        unit, worker, answer, submitted, gold = (texts(fields.get(key)) for key in _FIELDS)
        if len(unit) != 1 or len(worker) != 1 or "answer" not in fields:
            raise InputError(f"judgment {row} must be an object with unit, worker and answer")
        yield Judgment(unit[0], worker[0], answer, row, "".join(submitted), gold=gold)


def _plain_judgment(item: Json, row: int) -> Judgment | None:
    """The usual item, of a unit, a worker and an answer in strings, is read five times as fast."""
    try:
        if len(item) != 3:
            return None
        unit, worker, answer = item["unit"].strip(), item["worker"].strip(), item["answer"]
        labels = tuple(filter(None, map(str.strip, answer)))
    except (AttributeError, KeyError, TypeError):
        return None
    return Judgment(unit, worker, labels, row) if unit and worker and type(answer) is list else None


SCORE_JOB = JobKind("score", ScoreArguments, items="judgments", prepare=_prepare, finish=_finish)

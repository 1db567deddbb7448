"""The timeline job: workers annotate the documents in chunks, and one builds the timeline."""

import datetime
from collections.abc import Callable, Iterator

import msgspec
from pydantic import Field

from tlink.batching.batches import isolated
from tlink.chronology.converting import check_options
from tlink.chronology.limits import build_within_limits
from tlink.chronology.metrics import count_timeline
from tlink.chronology.review.decisions import read_log
from tlink.document import Document, Failure
from tlink.formats.jsonl import to_record
from tlink.jobs import Json
from tlink.jobs.documents import read_documents
from tlink.jobs.kinds import Arguments, JobKind, Run
from tlink.pipeline import Pipeline
from tlink.protocols.chronology import DEFAULT_CONFIDENCE, TimelineOptions


class TimelineArguments(Arguments):
    """The classifier to use, and the fields of `TimelineOptions`."""

    model: str | None = None
    min_confidence: float = DEFAULT_CONFIDENCE
    origins: dict[str, datetime.date] = Field(default_factory=dict)
    zone: str | None = None
    conflicts: bool = False
    top: int | None = None
    who: str | None = None
    decisions: str = ""

    def to_options(self) -> TimelineOptions:
        return TimelineOptions(**self.model_dump(exclude={"model"}))


def timeline_job(
    model_id: Callable[[str | None], str], pipeline_for: Callable[[str | None], Pipeline]
) -> JobKind[TimelineArguments]:
    """`model_id` pins the named or the active classifier, whose pipeline `pipeline_for` gives."""

    def prepare(arguments: TimelineArguments) -> TimelineArguments:
        check_options(arguments.to_options())
        read_log(arguments.decisions)
        return arguments.model_copy(update={"model": model_id(arguments.model)})

    def process(arguments: TimelineArguments, items: list[Json]) -> Iterator[Json]:
        pipeline = pipeline_for(arguments.model)
        for result in isolated(pipeline.annotate_new, read_documents(items)):
            if isinstance(result, Failure):
                yield result
            # An empty document keeps a failed one's place, by which mentions count.
            yield to_record(result if isinstance(result, Document) else Document(result.id, ""))

    return JobKind("timeline", TimelineArguments, prepare=prepare, process=process, finish=_build)


def _build(arguments: TimelineArguments, run: Run) -> dict[str, Json]:
    # These were checked on their way in, and need none of the leniency of `from_record`.
    documents = (msgspec.convert(record, Document) for record in run.items())
    entries, chronology = build_within_limits(documents, arguments.to_options())
    run.emit(map(msgspec.to_builtins, entries))
    return {
        "entries": count_timeline(entries),
        "untimed_events": chronology.untimed_events,
        "unselected": chronology.unselected,
        "rejected": chronology.rejected,
        "warnings": chronology.warnings,
    }

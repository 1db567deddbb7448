"""From files and documents to one timeline, in memory or written out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tlink.api.annotator import Annotator, bundled_annotator
from tlink.api.inputs import (
    Collection,
    FilePath,
    Inputs,
    flattened,
    paths_of,
    read_date,
    reading_options,
    take_fields,
)
from tlink.api.reporting import Failures, Reporter
from tlink.api.results import Displayable
from tlink.archive.annotating import Tally, annotate_sources
from tlink.archive.source import ReadingOptions, Source
from tlink.chronology.digests import Digester
from tlink.chronology.happenings.reusing import Memory
from tlink.document import Document, Failure
from tlink.document.model import DateSource
from tlink.protocols.chronology import Entry, Section, TimelineOptions
from tlink.reports.layout import Part, Table
from tlink.runtime.errors import OptionError, PreconditionError
from tlink.runtime.garbage import collection_made_rare
from tlink.views import merged
from tlink.views.exports import export, omissions
from tlink.views.outputs import (
    DocumentWriter,
    Output,
    choose_outputs,
    write_outputs,
    write_timeline,
)

if TYPE_CHECKING:
    import pandas

_ANNOTATOR_OPTIONS = ("engine", "model", "tagger", "server")


class Timeline(Displayable, merged.Timeline):
    """The timeline of some documents. `entries` are in order, and `failures` were left out."""

    def __init__(self, options: TimelineOptions, *, trees: bool = True) -> None:
        super().__init__(options, trees=trees)
        self.failures: list[Failure] = []

    @property
    def documents(self) -> list[Document]:
        """The annotated documents. A mention's `document` is a place in this list."""
        return [source.document for source in self.sources]

    def save(self, path: FilePath, format: str | None = None, *, mentions: bool = False) -> None:
        """Writes a file in the format that its name says, as `tlink annotate --out` does.

        With `format="timeml"`, the path may be a folder. With `mentions`, a table has a row for
        each place that tells an entry.
        """
        files = [source.file for source in self.sources]
        output, *others = choose_outputs(format, [Path(path)], files, mentions=mentions)
        if others:
            raise OptionError(f"{path}: this is not the name of a file in {format} format")
        if output.format == "timeml" and not self.trees:
            raise PreconditionError("TimeML needs the trees: build the timeline with `trees`")
        if output.is_merged:
            write_timeline(self, output)
            Reporter().warn(*omissions(output.format, self.entries))
            return
        with ExitStack() as exits:
            writer = DocumentWriter(output, exits)
            for source in merged.corrected(self.sources, self.options)[0]:
                writer.write(source)

    def export(
        self,
        format: str,
        entries: Iterable[Entry] | None = None,
        *,
        title: str | None = None,
        note: str | None = None,
    ) -> bytes:
        """A file's content: docx, pdf, xlsx, csv, markdown, ics or timelinejs.

        It holds these `entries`, or else all. `note` is a line under the `title`.
        """
        chosen = self.entries if entries is None else list(entries)
        content = export(format, self, chosen, title=title, note=note)
        Reporter().warn(*omissions(format, chosen))
        return content

    def to_frame(self, *, mentions: bool = False) -> "pandas.DataFrame":
        """A row for each entry or, with `mentions`, for each place that tells one."""
        from tlink.views.data_frame import data_frame

        return data_frame(self, mentions=mentions)

    def parts(self) -> Iterator[Part]:
        yield self.summary()
        if undated := sum(document.date is None for document in self.documents):
            yield f'Documents with no date, in which "yesterday" stays undated: {undated:,}.'
        if self.left_out:
            yield f"Files, documents or parts that were left out: {len(self.left_out):,}."
        for section in Section:
            rows = [
                [entry.label, entry.statement.phrase, entry.caveat or "", self.place(first)]
                for entry in self.entries
                if entry.section is section
                for first in entry.mentions[:1]
            ]
            if rows:
                yield from ("", section.title(), Table(["When", "What", "Status", "Source"], rows))


@dataclass(frozen=True)
class Written:
    """What `annotate_to` did. `timeline` is None if only documents were written.

    Its documents may lack their annotations: `build_timeline` keeps those.
    """

    tally: Tally
    timeline: merged.Timeline | None
    failures: list[Failure]


@collection_made_rare()
def build_timeline(
    *inputs: Inputs,
    cache: FilePath | bool | None = None,
    trees: bool = True,
    annotator: Annotator | None = None,
    reporter: Reporter | None = None,
    **options: Any,
) -> Timeline:
    """One timeline of files, folders and `Document`s. An annotated document is taken as it is.

    The `options` are those of `tlink annotate`: `date` (for documents that state none),
    `text_column`, `min_confidence`, `origins`, `review`, `model` and so on. With a `cache`
    file, or True for the user's own, a second call annotates only what has changed. Without
    `trees` the timeline takes less memory, and cannot be saved as TimeML.
    """
    failures = Failures(reporter := reporter or Reporter())
    timeline = Timeline(take_timeline_options(options), trees=trees)
    path = _cache_path(cache)
    sources = _annotated(inputs, options, annotator, path, Tally(), failures, reporter, trees)
    timeline.build_from(failures.skip(sources), _memory(path))
    timeline.failures, timeline.left_out = failures.found, failures.lines()
    reporter.warn(*timeline.chronology.warnings)
    failures.finish()
    return timeline


@collection_made_rare()
def annotate_to(
    out: FilePath | Sequence[FilePath],
    *inputs: Inputs,
    format: str | None = None,
    mentions: bool = False,
    cache: FilePath | bool | None = None,
    annotator: Annotator | None = None,
    reporter: Reporter | None = None,
    **options: Any,
) -> Written:
    """As `build_timeline` and `save`, but JSON Lines and TimeML are written without being held.

    What is in no file of `out`, but is asked for by `format`, goes to standard output.
    """
    failures, tally = Failures(reporter := reporter or Reporter()), Tally()
    outs, given = paths_of(out), list(flattened(inputs))
    files = [each for each in given if isinstance(each, str)]
    outputs = choose_outputs(format, outs, files, mentions=mentions)
    shape, trees = take_timeline_options(options), any(each.format == "timeml" for each in outputs)
    needs_annotations = shape.decisions or not all(each.is_merged for each in outputs)
    digester, options = None if needs_annotations else Digester(shape), options | {"ignored": outs}
    path = _cache_path(cache)
    sources = _annotated(
        given, options, annotator, path, tally, failures, reporter, trees, digester
    )
    timeline = write_annotated(failures.skip(sources), outputs, shape, failures, reporter, path)
    failures.finish()
    return Written(tally, timeline, failures.found)


def default_cache() -> Path | None:
    """The `cache` that the command uses, in the user's own folder. None if there is no place."""
    from tlink.archive.cache import default_cache_path

    return default_cache_path()


def write_annotated(
    sources: Iterable[Source],
    outputs: Sequence[Output],
    options: TimelineOptions,
    failures: Failures,
    reporter: Reporter,
    cache: Path | None = None,
) -> merged.Timeline | None:
    """Writes every output. Returns the timeline, if one of them shows it."""
    timeline = write_outputs(
        sources, outputs, options, failures.lines, reporter.warn, _memory(cache)
    )
    if timeline:
        reporter.warn(*timeline.chronology.warnings)
        for output in outputs:
            reporter.warn(*omissions(output.format, timeline.entries))
    return timeline


def take_timeline_options(options: dict[str, Any]) -> TimelineOptions:
    """Removes the fields of `TimelineOptions` from the options, and returns them checked.

    `review` names the file that holds its `decisions`.
    """
    from tlink.chronology.converting import check_options

    if review := options.pop("review", None):
        from tlink.chronology.review.file import read_review

        options["decisions"] = read_review(Path(review))
    shape = TimelineOptions(**take_fields(TimelineOptions, options))
    shape = replace(shape, origins={name: read_date(day) for name, day in shape.origins.items()})
    check_options(shape)
    return shape


def _cache_path(cache: FilePath | bool | None) -> Path | None:
    if cache is True:
        return default_cache()
    return Path(cache) if cache else None


def _memory(cache: Path | None) -> Memory | None:
    if cache is None:
        return None
    from tlink.archive.cache import Findings

    return Findings(cache)


def _annotated(
    inputs: Inputs,
    options: dict[str, Any],
    annotator: Annotator | None,
    cache: Path | None,
    tally: Tally,
    failures: Failures,
    reporter: Reporter,
    trees: bool,
    digester: Digester | None = None,
) -> Iterator[Source | Failure]:
    """The annotated sources as they are ready. `options` are the annotator's and the reading's."""
    chosen = {name: value for name in _ANNOTATOR_OPTIONS if (value := options.pop(name, None))}
    if annotator and chosen:
        raise OptionError(f"`{min(chosen)}` is the annotator's to choose: give only one of them")
    ignored = frozenset([*paths_of(options.pop("ignored", None)), *paths_of(cache)])
    reading = reading_options(options | {"ignored": ignored})
    with ExitStack() as exits:
        store = None
        if cache:
            from tlink.archive.cache import Cache

            store = exits.enter_context(closing(Cache(cache)))
        collection = Collection(inputs, reading, store)
        annotator = annotator or (Annotator(**chosen) if chosen else bundled_annotator())
        annotated = partial(
            annotate_sources,
            annotator=annotator,
            tally=tally,
            cache=store,
            trees=trees,
            digester=digester,
        )
        sources = chain.from_iterable(
            run if is_annotated else annotated(run) for is_annotated, run in collection.runs()
        )
        yield from reporter.counting(sources, "documents", collection.expected_count)
    failures.unread = collection.unread()
    collection.report(reporter)
    reporter.warn(*_unused_date(reading, tally))


def _unused_date(reading: ReadingOptions, tally: Tally) -> Iterator[str]:
    """With one document, `date` was surely meant for it."""
    if reading.date and tally.dates.total() == 1 and DateSource.DEFAULT not in tally.dates:
        (origin,) = tally.dates
        yield f"`date` was not used, since the document has its own date ({origin})"

"""Scores a crowd's judgments, and compares them with experts'.

The `work` is exports, folders of them, DataFrames, or lists of `(unit, worker, label)`. Every
function takes `gold` and `experts` (files or DataFrames), `server`, and the fields of `Reading`
and `Options` in `tlink.protocols.scores`, which are the options of `tlink crowd`.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from tlink.api.crowd_input import open_sources
from tlink.api.crowd_results import CrowdCost, CrowdScores, CrowdSizes, CrowdSweep
from tlink.api.inputs import FilePath, take_fields
from tlink.api.reporting import Reporter
from tlink.api.results import fields_of
from tlink.api.services import Services
from tlink.protocols.scores import (
    CrowdInput,
    CrowdScorer,
    Judgment,
    Options,
    Prices,
    Reading,
    Sampling,
    Scores,
    Source,
    Sweep,
    TeamCurve,
)
from tlink.reports.crowd_summary import describe_skipped

if TYPE_CHECKING:
    import pandas

Work: TypeAlias = (
    "FilePath | pandas.DataFrame | Iterable[FilePath | Judgment | tuple[Any, Any, Any]]"
)
Settings = TypeVar("Settings", Reading, Options, Sampling, Prices)


def score_crowd(*work: Work, reporter: Reporter | None = None, **options: Any) -> CrowdScores:
    """Scores workers, units and labels."""
    with _opened(work, options, reporter := reporter or Reporter()) as (scorer, given):
        scores = scorer.score(given)
    _warn_of(scores, reporter)
    exports, keys = ([each.name for each in sources] for sources in (given.exports, given.gold))
    return CrowdScores(**fields_of(scores), exports=exports, keys=keys)


def sweep_thresholds(
    *work: Work, write_ins: bool = False, reporter: Reporter | None = None, **options: Any
) -> CrowdSweep:
    """Precision, recall and F1 against the `experts`, at every threshold."""
    with _opened(work, options, reporter := reporter or Reporter()) as (scorer, given):
        sweep = scorer.sweep(given, write_ins=write_ins)
    _warn_of(sweep, reporter)
    return CrowdSweep(**fields_of(sweep))


def compare_crowd_sizes(
    *work: Work, write_ins: bool = False, reporter: Reporter | None = None, **options: Any
) -> CrowdSizes:
    """F1 against the `experts` by the number of workers. It takes the fields of `Sampling` too."""
    sampling = _take_settings(Sampling, options)
    with _opened(work, options, reporter := reporter or Reporter()) as (scorer, given):
        curve = scorer.team_curve(given, sampling, write_ins=write_ins)
    _warn_of(curve, reporter)
    return CrowdSizes(**fields_of(curve))


def crowd_cost(*work: Work, reporter: Reporter | None = None, **options: Any) -> CrowdCost:
    """The cost of the work, or of a planned job. It takes the fields of `Prices` too."""
    prices = _take_settings(Prices, options)
    with _opened(work, options, reporter or Reporter()) as (scorer, given):
        return CrowdCost(**fields_of(scorer.cost(given, prices)))


@contextmanager
def _opened(
    work: Iterable[Work], options: dict[str, Any], reporter: Reporter
) -> Iterator[tuple[CrowdScorer, CrowdInput]]:
    """The scorer, here or on the server, and the input that the options describe."""
    if isinstance(labels := options.get("labels"), str):
        options["labels"] = [label.strip() for label in labels.split(",") if label.strip()]
    reading, scoring = _take_settings(Reading, options), _take_settings(Options, options)
    keys = [options.pop(role, None) for role in ("gold", "experts")]
    server = options.pop("server", None)
    if options:
        raise TypeError(f"there is no option named {min(options)!r}")
    with ExitStack() as stack:
        items = list(_items(list(work), stack, reporter))
        exports = [each for each in items if isinstance(each, Source)]
        rows = (each for each in items if isinstance(each, Judgment))
        judgments = [each._replace(row=each.row or row) for row, each in enumerate(rows, 1)]
        gold, experts = (_tables(each, stack, reporter) for each in keys)
        scorer = stack.enter_context(Services(server)).scorer()
        yield scorer, CrowdInput(exports, judgments or (), gold, experts, reading, scoring)


def _items(given: Any, stack: ExitStack, reporter: Reporter) -> Iterator[Source | Judgment]:
    """The files, opened, and the single judgments."""
    if isinstance(given, str | os.PathLike):
        yield from open_sources([Path(given)], stack, reporter)
    elif hasattr(given, "to_csv"):  # a DataFrame, whose columns are then found as an export's are
        yield Source("the DataFrame", BytesIO(given.to_csv(index=False).encode()))
    else:
        for each in given:
            if isinstance(each, tuple):
                yield _judgment(each)
            else:
                yield from _items(each, stack, reporter)


def _judgment(row: tuple[Any, ...]) -> Judgment:
    if isinstance(row, Judgment):
        return row
    unit, worker, answer = row
    labels = answer if isinstance(answer, list | tuple | set) else [answer]
    return Judgment(str(unit), str(worker), tuple(str(each) for each in labels if each is not None))


def _tables(given: Any, stack: ExitStack, reporter: Reporter) -> list[Source]:
    items = [] if given is None else list(_items(given, stack, reporter))
    if any(isinstance(each, Judgment) for each in items):
        raise TypeError("gold and experts must be files or DataFrames")
    return [each for each in items if isinstance(each, Source)]


def _take_settings(kind: type[Settings], options: dict[str, Any]) -> Settings:
    """Makes `kind` of its fields among the options. One that is None keeps its default."""
    given = take_fields(kind, options)
    chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    return kind(**chosen)


def _warn_of(result: Scores | Sweep | TeamCurve, reporter: Reporter) -> None:
    for warning in filter(None, [describe_skipped(result.skipped), *result.warnings]):
        reporter.warn(warning)

"""The features, and how each interface offers them."""

import argparse
import csv
import io
import re
import zipfile
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

import orjson

from benchmarks.matrix import calls
from benchmarks.matrix.texts import SIZES


def _json(output: bytes) -> object:
    return orjson.loads(output)


def _lines(output: bytes) -> list:
    return list(map(orjson.loads, output.splitlines()))


def _documents(output: bytes) -> list:
    """Only the command has read the date from a file, and can say where."""
    return [record | {"date_source": None} for record in _lines(output)]


def _rows(output: bytes) -> list[dict]:
    return list(csv.DictReader(io.StringIO(output.decode("utf-8-sig"), newline="")))


def _items(output: bytes) -> list:
    return _lines(Path(_json(output)["files"][0]).read_bytes())


def _zipped(output: bytes) -> dict:
    return calls.checksums(zipfile.ZipFile(_json(output)["file"]))


class Feature(NamedTuple):
    """The command's fields are parts of a `Sample`, and `read` decodes what it prints.

    `call` does the same through the `interfaces` named, and `job` through Celery. It refuses
    inputs but those of its `sizes`.
    """

    name: str
    command: str
    call: Callable | None = None
    interfaces: tuple[str, ...] = ("Python", "gRPC")
    job: Callable | None = None
    read: Callable[[bytes], object] = _json
    sizes: Collection[str] = tuple(SIZES)
    streams: bool = False

    @property
    def reads_a_book(self) -> bool:
        return "book" in self.sizes and bool(re.search("{(text|corpus)_", self.command))


_MANY = ("documents",)
_JSON = " --format json"
_SERVER = " --server {address}" + _JSON
_CROWD = " {export_file} --experts {expert_file}" + _JSON
_TIMELINE = "annotate {text_file} --no-cache "


def _campaign(arguments: str, call: Callable | None = None, **more) -> Feature:
    name = f"campaign {arguments.split()[0]}"
    command = f"campaign {arguments}{_SERVER}"
    return Feature(name, command, call, ("gRPC",), **more)


FEATURES = [
    Feature(
        "annotate",
        "annotate {text_file}" + _JSON,
        calls.annotate,
        job=calls.annotate_job,
        read=_documents,
        streams=True,
    ),
    Feature("timeline as text", _TIMELINE),
    Feature(
        "timeline as a table",
        _TIMELINE + "--format csv",
        calls.timeline,
        job=calls.timeline_job,
        read=_rows,
    ),
    Feature("timeline, with a review", _TIMELINE + "--review {review_file}"),
    Feature("timeline of a folder, as a page", "annotate {text_folder} --out {out}/page.html"),
    Feature("timeline as a page of citations", _TIMELINE + "--out {out}.cited.html"),
    Feature("timeline as a workbook", _TIMELINE + "--out {out}.xlsx"),
    Feature("timeline as a Word file", _TIMELINE + "--out {out}.docx"),
    Feature("timeline as a PDF", _TIMELINE + "--out {out}.pdf"),
    Feature("timeline as Markdown", _TIMELINE + "--out {out}.md"),
    Feature("timeline as a calendar", _TIMELINE + "--out {out}.ics", sizes=("book", "documents")),
    Feature("TimeML", _TIMELINE + "--format timeml --out {out}", streams=True),
    Feature("parse", "parse {text_file}" + _JSON, calls.parse, read=_lines, streams=True),
    Feature("explain", "explain {text_file}" + _JSON, calls.explain, read=_lines, streams=True),
    Feature(
        "select",
        "select {text_file} --budget {budget}" + _JSON,
        calls.select,
        job=calls.select_job,
    ),
    Feature("select event links", "select {text_file} --kind event_links --budget {budget}"),
    Feature("batch", "batch {text_file} --out {out}" + _SERVER, streams=True),
    Feature("jobs results", "jobs results {job} --server {address}", sizes=_MANY, streams=True),
    Feature(
        "train",
        "train {corpus_file} --out {out}" + _JSON,
        calls.train,
        job=calls.train_job,
        read=lambda output: {"hash": _json(output)["model"].partition("@")[2]},
        sizes=("article", "book", "documents"),
    ),
    Feature("train events", "train {corpus_file} --part events --out {out}", sizes=_MANY),
    Feature(
        "train on a review", "train {text_file} --review {review_file} --out {out}", sizes=_MANY
    ),
    Feature("evaluate", "evaluate {corpus_file}" + _JSON, calls.evaluate),
    Feature("evaluate, 2 folds", "evaluate {corpus_file} --folds 2", sizes=_MANY),
    Feature("models import", "models import {model[1]} --name {name}" + _SERVER, sizes=_MANY),
    Feature("models export", "models export {model[0]} --out {out}" + _SERVER, sizes=_MANY),
    Feature(
        "simulate, 1 seed",
        "simulate {corpus_file} --seeds 1 --folds 2 --strategy default" + _JSON,
        calls.simulate,
        ("Python",),
        sizes=_MANY,
    ),
    Feature("crowd score", "crowd score {export_file}" + _JSON, calls.score, job=calls.score_job),
    Feature("crowd score, as a report", "crowd score {export_file} --report {out}.html"),
    Feature("crowd sweep", "crowd sweep" + _CROWD, calls.sweep),
    Feature("crowd workers, 2 runs", "crowd workers --runs 2" + _CROWD, calls.team_curve),
    Feature("crowd cost", "crowd cost {export_file} --price 0.04" + _JSON, calls.cost),
    Feature("audit", "audit {corpus_file}" + _JSON, calls.audit),
    Feature(
        "repair candidates",
        "repair candidates {corpus_file} --out {out}" + _JSON,
        calls.candidates,
        read=_items,
    ),
    Feature(
        "repair apply",
        "repair apply {corpus_file} --scores {verdict_file} --out {out}" + _JSON,
        calls.repair,
    ),
    Feature(
        "tagger train",
        "tagger train {corpus_file} --out {out}" + _JSON,
        calls.train_tagger,
        ("Python",),
    ),
    Feature(
        "tagger experiments, 1 threshold",
        "tagger experiments {corpus_file} --test {test_file} --scores {verdict_file} --threshold 1",
        sizes=_MANY,
    ),
    _campaign("create {name} {text_file} --budget {budget}", calls.create_campaign, sizes=_MANY),
    _campaign("send {new_campaign} --to mturk --out {out}"),
    _campaign("collect {answers[0]} {answers[1]}", calls.collect),
    _campaign("advance {ready_campaign}", calls.advance, sizes=_MANY),
    _campaign("status {campaign}"),
    _campaign("results {campaign}", calls.results, read=_lines, streams=True),
    _campaign("judgments {campaign}", calls.judgments, read=_lines, streams=True),
    _campaign("export {campaign} --out {out}", calls.export_campaign, read=_zipped),
    _campaign("import {campaign_file} --name {name}", calls.import_campaign),
    Feature("backup", "backup {out} --data-dir {data_folder}", sizes=_MANY, streams=True),
    Feature("restore", "restore {backup_file} --data-dir {out}", sizes=_MANY),
]


def feature_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--feature", nargs="+", default=[""], metavar="NAME", help="or its start, such as `crowd`"
    )


def chosen_features(names: list[str]) -> list[Feature]:
    if chosen := [feature for feature in FEATURES if feature.name.startswith(tuple(names))]:
        return chosen
    raise SystemExit(f"The features are: {'; '.join(feature.name for feature in FEATURES)}")

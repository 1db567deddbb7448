"""Each feature as a call: on `Services` here or on a server, or on a plain Celery client.

The other parameters are the parts of a `Sample` with those names. A call gives what the command
prints, or some of its keys. What it leaves to an iterator is done once the clock has stopped.
"""

import io
import zipfile
from functools import partial

from tlink.active import selection
from tlink.active.budget import Budget
from tlink.api import Annotator, build_timeline, open_parser
from tlink.api.simulation import simulate_corpus
from tlink.batching.batches import each_document
from tlink.classifier import training
from tlink.classifier.classifier import Classifier
from tlink.classifier.evaluation import runs
from tlink.client.active import ActiveClient
from tlink.client.audit import AuditClient
from tlink.client.campaigns import CampaignClient
from tlink.client.chronology import ChronologyClient
from tlink.client.classifier import ClassifierClient
from tlink.client.connection import Connection
from tlink.client.scores import ScoreClient
from tlink.client.tasks import TaskClient
from tlink.crowd.audit.auditor import Auditor
from tlink.crowd.scorer import Scorer
from tlink.formats.corpora.verdicts import read_scores
from tlink.formats.jsonl import to_record
from tlink.formats.notes import Notes
from tlink.parser.crf import training as crf
from tlink.pipeline import predict_links
from tlink.protocols.audit import DEFAULT_THRESHOLD, NamedCorpus
from tlink.protocols.campaigns import Plan
from tlink.protocols.classifier import TrainingOptions
from tlink.protocols.items import Kind
from tlink.protocols.scores import CrowdInput, Prices, Sampling, Source
from tlink.reports.parses import parse_record


class Services:
    """In this process or, given its address, on a server."""

    def __init__(self, server: str | None = None) -> None:
        self.annotator, self.parser = Annotator(server=server), open_parser(server=server)
        self.connection = connection = server and Connection(server)
        if connection:
            self.classifier = ClassifierClient(connection).classifier()
            self.auditor, self.scorer = AuditClient(connection), ScoreClient(connection)
            self.campaigns, self.tasks = CampaignClient(connection), TaskClient(connection)
        else:
            self.classifier = Classifier.load(None, self.parser)
            self.auditor, self.scorer = Auditor(self.parser), Scorer()


def annotate(services, documents):
    if len(documents) == 1:
        return map(to_record, [services.annotator.annotate(documents[0])])
    return map(to_record, list(services.annotator.annotate_all(documents)))


def timeline(services, documents):
    if services.connection:
        entries = ChronologyClient(services.connection).build_timeline(documents).entries
    else:
        entries = build_timeline(documents, annotator=services.annotator, trees=False).entries
    return ({"id": each.id, "section": each.section, "when": each.label} for each in entries)


def parse(services, documents):
    return map(parse_record, list(each_document(services.parser.parse, documents)))


def explain(services, documents):
    def work(batch):
        parsed = services.parser.parse(batch, all_trees=False, vectors=True)
        return services.classifier.explain(parsed, 3)

    return [
        {"links": [{"relation": e.link.relation, "influences": e.influences} for e in explained]}
        for explained in each_document(work, documents)
    ]


def select(services, documents, budget):
    if not services.connection:
        linked = each_document(
            partial(predict_links, services.parser, services.classifier), documents
        )
        return selection.select(linked, Budget.parse(str(budget), "0.04", 3)).to_json()
    client = ActiveClient(services.connection)
    return client.selection(client.jobs.wait(client.start_selection(documents, budget).id).id)


def train(services, corpus, name):
    if services.connection:
        info = ClassifierClient(services.connection).train(name, corpus, TrainingOptions())
    else:
        info = training.train(corpus, services.parser, name=name).model.info
    return {"hash": info.id.partition("@")[2]}


def evaluate(services, corpus):
    if services.connection:
        scores = ClassifierClient(services.connection).evaluate(corpus)
    else:
        scores, _ = runs.evaluate(corpus, services.parser, services.classifier)
    return {
        "relations": {"count": scores.relations.count, "accuracy": scores.relations.accuracy},
        "events": {"f1": scores.events.f1},
        "times": {"value_f1": scores.times.value_f1},
    }


def simulate(services, corpus):
    return simulate_corpus(corpus, services.parser, folds=2, seeds=1, strategies=["default"])


def score(services, export_file):
    return services.scorer.score(_crowd_input(export_file))


def sweep(services, export_file, expert_file):
    return services.scorer.sweep(_crowd_input(export_file, expert_file))


def team_curve(services, export_file, expert_file):
    return services.scorer.team_curve(_crowd_input(export_file, expert_file), Sampling(runs=2))


def cost(services, export_file):
    return services.scorer.cost(_crowd_input(export_file), Prices(0.04))


def _crowd_input(*paths):
    export, *experts = (Source(path.name, io.BytesIO(path.read_bytes())) for path in paths)
    return CrowdInput([export], experts=experts)


def audit(services, corpus, corpus_file):
    found = services.auditor.audit([NamedCorpus(corpus_file.name, corpus)])
    return {"corpora": found.summaries, "findings": found.findings}


def candidates(services, corpus):
    items = services.auditor.candidates(corpus, Kind.EVENTS)
    return ({"id": item.id, "text": item.text} for item in items)


def repair(services, corpus, verdict_file):
    verdicts = read_scores(verdict_file, Kind.EVENTS, corpus, Notes())
    repaired = services.auditor.repair(corpus, verdicts, DEFAULT_THRESHOLD, {})
    return {"changes": [change for document in repaired for change in document.changes]}


def train_tagger(services, corpus):
    return {"name": crf.train_tagger(corpus, services.parser).name}


def create_campaign(services, name, documents, budget):
    return {
        "campaign": _counts(services.campaigns.create(name, Plan(budget=str(budget)), documents))
    }


def collect(services, answers):
    name, path = answers
    return {"added": services.tasks.import_results(name, path.name, path.read_bytes()).added}


def advance(services, ready_campaign):
    rounds = services.campaigns.advance(ready_campaign).rounds
    return {"rounds": [{"labels": each.labels, "accuracy": each.accuracy} for each in rounds]}


def results(services, campaign):
    return list(services.tasks.results(campaign))


def judgments(services, campaign):
    return list(services.tasks.judgments(campaign))


def export_campaign(services, campaign):
    return checksums(zipfile.ZipFile(io.BytesIO(services.campaigns.export(campaign))))


def import_campaign(services, campaign_file, name):
    return _counts(services.campaigns.restore(campaign_file.read_bytes(), name))


def checksums(archive):
    return {member.filename: member.CRC for member in archive.infolist()}


def _counts(status):
    return {"pool": status.pool, "test_items": status.test_items, "spent": status.spent}


def annotate_job(celery, documents):
    return _job(celery, "annotate", documents=list(map(to_record, documents)))[1]


def timeline_job(celery, documents):
    _, entries = _job(celery, "timeline", documents=list(map(to_record, documents)))
    return ({"id": e["id"], "section": e["section"], "when": e["label"]} for e in entries)


def select_job(celery, documents, budget):
    summary, items = _job(celery, "select", documents=[*map(to_record, documents)], budget=budget)
    return {"items": items, **summary}


def train_job(celery, corpus, name):
    summary, _ = _job(celery, "train", documents=list(map(to_record, corpus)), name=name)
    return {"hash": summary["model"].partition("@")[2]}


def score_job(celery, judgments):
    summary, scored = _job(celery, "score", judgments=judgments)
    summary |= {"units": [], "workers": []}
    for each in scored:
        summary[f"{each.pop('kind')}s"].append(each)
    return summary


def _job(celery, kind, **arguments):
    """Its summary, and every page of its results."""
    page = celery.send_task(f"tlink.{kind}", kwargs=arguments).get()
    job, found = page["job"], page["results"]
    while token := page["next_page_token"]:
        place = {"job": job["id"], "page_token": token}
        page = celery.send_task("tlink.jobs.results", kwargs=place).get()
        found += page["results"]
    return job["summary"], found

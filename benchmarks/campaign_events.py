"""A campaign for events on case reports, whose annotator gives the labels that the texts have.

Those are model-written labels of the happenings that a chronology lists. The campaign chooses and
scores its own test set.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.adapting import happenings, parser
from tests.campaigns.people import Annotator
from tests.processes import RedisServer
from tlink.active.campaigns.pools import Pools
from tlink.active.campaigns.service import Campaigns
from tlink.classifier.registry import Registry
from tlink.crowd.tasks.service import Tasks
from tlink.document.unmarked import raw_text
from tlink.protocols.campaigns import Plan, Stage
from tlink.protocols.items import NONE, Kind
from tlink.protocols.tasks import Design
from tlink.protocols.verdicts import origin_of
from tlink.reports.campaigns import status_parts
from tlink.reports.layout import as_lines
from tlink.runtime.stores import open_durable
from training.chronology.labels import read_labels


def run(redis) -> None:
    documents = {each.id: each for each in map(happenings, read_labels("clinical"))}
    tasks = Tasks(redis)
    campaigns = Campaigns(redis, tasks, Pools(parser, Registry(redis, lambda: parser), None))
    plan = Plan(Design(Kind.EVENTS, judgments=1, builtin_gold=False), "300", test_share=0.4)
    status = campaigns.create("cases", plan, map(raw_text, documents.values()))
    annotator, offered = Annotator(tasks, "labels", "cases"), []
    while status.stage is not Stage.FINISHED:
        answers = {}
        for item in (result.item for result in tasks.results("cases") if not result.judgments):
            _, name, start = origin_of(item.id)
            spans = [(e.start - start, e.end - start) for e in documents[name].events]
            answers[item.text] = [f"{a}:{b}" for a, b in spans if a >= 0 and b <= len(item.text)]
            offered += [label in {s.label for s in item.candidates} for label in answers[item.text]]
        annotator.work(lambda text, answers=answers: answers[text] or [NONE])
        status = campaigns.advance("cases")
    print(*as_lines(status_parts(status)), sep="\n")
    print(f"{len(documents)} documents; {sum(offered)} of {len(offered)} events were candidates")


def main() -> None:
    with TemporaryDirectory() as folder:
        server = RedisServer(Path(folder))
        try:
            run(open_durable(server.url))
        finally:
            server.stop()


if __name__ == "__main__":
    main()

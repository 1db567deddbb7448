"""Items with known answers, and annotators who give them or not."""

import csv
import datetime
import io
import json

from tlink.crowd.tasks.owner import builtin_gold
from tlink.document import Document
from tlink.protocols.items import Item, ItemSpan, Kind
from tlink.protocols.tasks import Design

DAY = datetime.date(2024, 3, 13)
GOLD = {item.text: item.gold for kind in Kind for item in builtin_gold(Design(kind))}


def pair(number, tail=""):
    text = f"Ship {number:04} sailed on Monday{tail}."
    return Item(f"pair-{number}", text, DAY, ItemSpan(10, 16), ItemSpan(20, 26))


def sentence(number, tail=""):
    text = f"Ship {number:04} sailed and sank{tail}."
    return Item(f"sentence-{number}", text, DAY, candidates=(ItemSpan(0, 4), ItemSpan(10, 16)))


def two_events(number):
    return Item(
        f"order-{number}",
        f"Ship {number:04} left, then sank.",
        DAY,
        ItemSpan(10, 14),
        other=ItemSpan(21, 25),
    )


def dated(number):
    text = f"Ship {number:04} sailed on 3 May 2019."
    return Item(f"date-{number}", text, DAY, ItemSpan(10, 16), options=("2019-05-03", "2024-03-13"))


ITEMS = dict(zip(Kind, (pair, sentence, sentence, two_events, dated), strict=True))


def careful(text):
    return GOLD.get(text) or (("10:16",) if "sailed and sank" in text else ("OVERLAP",))


def careless(text):
    """Wrong on every relation that is gold."""
    return ("NOT-RELATED",)


def start(tasks, items, name="t", **design):
    make = ITEMS[design.get("kind", Kind.RELATIONS)]
    tasks.create(name, Design(**design))
    tasks.add(name, [make(n) for n in range(items)] if isinstance(items, int) else items)


class Annotator:
    """Works through a `Tasks` or a `TaskClient`."""

    def __init__(self, tasks, name, task="t"):
        self.link = tasks.invite(task, [name])[name]
        self.desk = getattr(tasks, "desk", tasks)
        self.place = task, self.link.rpartition("/")[2]

    def turn(self):
        return self.desk.turn(*self.place)

    def answer(self, turn, *labels, reason="it says so"):
        return self.desk.answer(*self.place, turn.item.id, labels, reason)

    def undo(self, turn):
        return self.desk.undo(*self.place, turn.undo)

    def work(self, choose=careful, limit=10**6):
        """Answers until there is no more to do, and gives the items that were shown."""
        shown, turn = [], self.turn()
        while turn.item and len(shown) < limit:
            shown.append(turn.item)
            turn = self.answer(turn, *choose(turn.item.text))
        return shown


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode())))


def mturk_results(batch, workers, **columns):
    rows = [
        {"HITId": f"H{number}", "WorkerId": worker, "AssignmentStatus": "Submitted"}
        | {f"Input.{name}": value for name, value in row.items()}
        | {"Answer.answer": "|".join(choose(row["text"]))}
        | columns
        for number, row in enumerate(rows_of(batch))
        for worker, choose in workers.items()
    ]
    file = io.StringIO()
    writer = csv.DictWriter(file, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue().encode()


def label_studio_results(batch, workers, *more):
    def annotation(worker, labels):
        ticked = {"from_name": "answer", "type": "choices", "value": {"choices": labels}}
        return {"completed_by": worker, "result": [ticked, *more]}

    tasks = [
        {"id": number, **task}
        | {
            "annotations": [
                annotation(w, choose(task["data"]["text"])) for w, choose in workers.items()
            ]
        }
        for number, task in enumerate(json.loads(batch))
    ]
    return json.dumps(tasks).encode()


def articles(count):
    """Short, distinct documents, each with a few event-time pairs of different Levels."""
    return [
        Document(
            f"article-{number}",
            f"Officials said on Monday that plant {number} closed after workers left. "
            f"Mayor {number} resigned yesterday, and police arrested the driver who crashed.",
            DAY,
        )
        for number in range(count)
    ]


def everyone_works(crowd, name="news", choose=careful):
    for annotator in "abc":
        Annotator(crowd, annotator, name).work(choose)

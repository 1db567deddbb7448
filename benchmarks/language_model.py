"""`tlink campaign work` against a real OpenAI-compatible server, on a few items of each kind.

Start one, such as `llama-server -m MODEL.gguf --port 8080`, and then run
`python -m benchmarks.language_model http://127.0.0.1:8080/v1 MODEL`.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.campaigns.people import ITEMS
from tests.processes import RedisServer
from tlink.crowd.endpoints.chat import Allowance, Chat
from tlink.crowd.endpoints.working import ModelShift
from tlink.crowd.tasks.service import Tasks
from tlink.protocols.items import Kind
from tlink.protocols.tasks import Design
from tlink.runtime.stores import open_durable

ITEMS_ASKED = {Kind.RELATIONS: 14, Kind.ORDER: 2, Kind.DATES: 2, Kind.EVENTS: 2}


def main() -> None:
    url, model = sys.argv[1:]
    with TemporaryDirectory() as folder:
        server = RedisServer(Path(folder))
        try:
            tasks = Tasks(open_durable(server.url))
            for kind, count in ITEMS_ASKED.items():
                tasks.create(kind, Design(kind))
                tasks.add(kind, [ITEMS[kind](number) for number in range(count)])
                chat = Chat(url, model, Allowance(items=count), reply_tokens=60)
                shift = ModelShift(chat, tasks.desk, kind, tasks.enlist(kind, model))
                replies = [shift.last_reply[:60] for _ in shift.work()]
                (worker,) = tasks.status(kind).workers
                print(
                    f"{kind}: {shift.answered} answered, {shift.skipped} skipped; missed "
                    f"{worker.gold_missed} of {worker.gold_answered} on gold; "
                    f"{chat.input_tokens} + {chat.output_tokens} tokens; {shift.ended}\n  {replies}"
                )
        finally:
            server.stop()


if __name__ == "__main__":
    main()

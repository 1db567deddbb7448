"""Fifty annotators at once on the page of a real `tlink serve crowd`, with a durable Redis."""

import asyncio
import html
import random
import re
import time
from collections import Counter
from urllib.parse import urlencode, urlsplit

from benchmarks.commands import temporary_server
from tests.campaigns.people import careful, start
from tlink.client.tasks import TaskClient

ANNOTATORS = 50
DOUBLE_SUBMITS = 0.05


async def annotate(link: str, pause: float, waits: list[float]) -> int:
    """Answers until no item is left, timing each from its answer to the next page's last byte."""
    url, chance, answered = urlsplit(link), random.Random(link), 0
    reader, writer = await asyncio.open_connection(url.hostname, url.port)

    async def send(form: str = "") -> str:
        writer.write(
            f"{'POST' if form else 'GET'} {url.path} HTTP/1.1\r\nHost: {url.netloc}\r\n"
            "Content-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(form)}\r\n\r\n{form}".encode()
        )
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        if " 200 " not in head.partition("\r\n")[0]:
            raise RuntimeError(head)
        return (await reader.readexactly(int(re.search(r"Length: (\d+)", head)[1]))).decode()

    page = await send()
    while ticket := re.search(r'name="ticket" value="([^"]+)"', page):
        text = re.sub("<[^>]+>", "", re.search('id="sentence">(.*)</blockquote>', page)[1])
        form = urlencode({"ticket": ticket[1], "answer": careful(html.unescape(text))[0]})
        await asyncio.sleep(pause * chance.uniform(0.5, 1.5))
        began = time.perf_counter()
        page = await send(form)
        waits.append(time.perf_counter() - began)
        answered += 1
        if chance.random() < DOUBLE_SUBMITS:
            page = await send(form)
    writer.close()
    return answered


async def measure(tasks: TaskClient, name: str, pause: float, quota: int) -> None:
    start(tasks, 5000, name)
    tasks.grant(name, quota)
    links, waits = tasks.invite(name, map(str, range(ANNOTATORS))), []
    began = time.perf_counter()
    answered = sum(await asyncio.gather(*(annotate(u, pause, waits) for u in links.values())))
    seconds, paid = time.perf_counter() - began, tasks.status(name).paid
    judgments = list(tasks.judgments(name))
    doubled = len(judgments) - len({(each.item, each.worker) for each in judgments})
    most = max(Counter(each.item for each in judgments).values())
    waits.sort()
    print(
        f"{pause:g} s an answer: next item in {1000 * waits[len(waits) // 2]:.1f} ms (median), "
        f"{1000 * waits[int(0.95 * len(waits))]:.1f} ms (95th percentile), "
        f"{answered / seconds:.0f} answers a second\n"
        f"  {answered} acknowledged, {paid} stored, quota {quota}, {doubled} doubled, "
        f"at most {most} an item (3 asked)"
    )


def main() -> None:
    with temporary_server("crowd", "--no-worker") as server:
        tasks = TaskClient(server.connection)
        asyncio.run(measure(tasks, "brisk", pause=1, quota=750))
        asyncio.run(measure(tasks, "flat-out", pause=0, quota=5000))


if __name__ == "__main__":
    main()

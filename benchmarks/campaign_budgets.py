"""Whether a campaign finishes within its money, for every budget from 1 to 50usd at 0.04."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.campaigns.budgets import WAYS, finish, open_campaigns
from tests.processes import RedisServer
from tlink.api import open_parser
from tlink.crowd.tasks.service import Tasks
from tlink.runtime.stores import open_durable


def main() -> None:
    with TemporaryDirectory() as folder:
        server = RedisServer(Path(folder))
        try:
            tasks = Tasks(redis := open_durable(server.url))
            campaigns, pool = open_campaigns(redis, tasks, open_parser())
            for way in WAYS:
                ends = [finish(campaigns, tasks, pool, usd, "0.04", way) for usd in range(1, 51)]
                within = sum(end.stage == "finished" and end.spent <= end.limit for end in ends)
                shares = sorted(end.spent / end.limit for end in ends)
                print(f"{way}: {within} of 50, spending {shares[0]:.0%} to {shares[-1]:.0%}")
        finally:
            server.stop()


if __name__ == "__main__":
    main()

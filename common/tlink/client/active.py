"""The client of the active service's selections."""

from collections.abc import Iterable

from tlink.client.connection import Connection
from tlink.client.jobs import JobClient
from tlink.document import Document
from tlink.jobs import Job, Json
from tlink.jobs.documents import document_item


class ActiveClient:
    """Goes through `JobService`, which streams a pool of any size. `jobs` watches and cancels."""

    def __init__(self, connection: Connection) -> None:
        self.jobs = JobClient(connection)

    def start_selection(
        self, pool: Iterable[Document], budget: int | str, request_key: str = "", **options: Json
    ) -> Job:
        """The options are `price`, `judgments`, `strategy`, `seed`, `exclude`, `model`, `kind`."""
        arguments = {"budget": budget, **options}
        return self.jobs.submit("select", arguments, map(document_item, pool), request_key)

    def selection(self, job_id: str) -> dict[str, Json]:
        """A finished selection, as `tlink select --format json` prints it."""
        return {"items": list(self.jobs.results(job_id)), **self.jobs.get(job_id).summary}

"""A task that lives only in files: items go to a platform, and its results are scored."""

from collections import Counter
from collections.abc import Iterable
from io import BytesIO

from tlink.crowd.tasks import owner, platforms, report
from tlink.crowd.tasks.facts import Added, Created
from tlink.crowd.tasks.results_files import read_results
from tlink.crowd.tasks.state import TaskState
from tlink.protocols.items import Item
from tlink.protocols.tasks import Design, ImportReport, ItemResult, Platform


def export_items(items: Iterable[Item], design: Design, platform: Platform) -> dict[str, bytes]:
    """The platform's files by name, with gold mixed in."""
    state = _state(items, design)
    return platforms.platform_files(
        platform, design, platforms.shuffled_batches(state, platforms.send(state))
    )


def score_results(
    items: Iterable[Item], design: Design, files: Iterable[tuple[str, bytes]]
) -> tuple[list[ItemResult], ImportReport]:
    """Aggregates the results of `export_items`, without the workers who failed the gold."""
    state = _state(items, design)
    skipped: Counter[str] = Counter()
    for name, content in files:
        results = read_results(BytesIO(content), name)
        state.apply(results.new_facts(state))
        skipped += results.skipped
    skipped += Counter(
        {"from workers who failed the gold": report.brief_status("", state).discarded}
    )
    scored = report.aggregate(design.kind, report.ballots(state))
    return scored, ImportReport(state.paid, dict(skipped))


def _state(items: Iterable[Item], design: Design) -> TaskState:
    state = TaskState(Created(design, salt=""))
    state.apply(map(Added, owner.builtin_gold(design)))
    state.apply(owner.add(state, items))
    return state

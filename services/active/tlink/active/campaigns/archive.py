"""A whole campaign as one zip file of JSON, JSON Lines and exported models."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pydantic import ValidationError

from tlink.active.campaigns.pairs import candidates_in, item_of
from tlink.active.campaigns.passages import LINE
from tlink.active.campaigns.record import RECORD, CampaignRecord
from tlink.active.campaigns.spending import budget_of
from tlink.active.campaigns.store import compress
from tlink.formats.tables.items import ITEM
from tlink.formats.zips import open_zip, read_member
from tlink.protocols.mirror import describe_invalid
from tlink.runtime.errors import InputError

MAX_ARCHIVE_BYTES = 512 << 20
_MAX_LINE_BYTES = 32 << 20
_RECORD, _POOL, _HISTORY, _MODELS = "campaign.json", "pool.jsonl", "task.jsonl", "models/"


@dataclass(frozen=True)
class ExportedCampaign:
    """What an export holds: the record, the pool's chunks, the task's history and the models."""

    record: CampaignRecord
    chunks: list[bytes]
    history: bytes
    models: dict[str, bytes]


def write(
    record: CampaignRecord,
    pool: Iterable[bytes],
    history: Iterable[bytes],
    models: dict[str, bytes],
) -> bytes:
    """Packs a campaign into the bytes of a zip file."""
    members = {
        _RECORD: [RECORD.dump_json(record, indent=1)],
        _POOL: (line + b"\n" for line in pool),
        _HISTORY: history,
    } | {f"{_MODELS}{name}.zip": [content] for name, content in sorted(models.items())}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as file:
        for name, parts in members.items():
            with file.open(name, "w") as member:
                member.writelines(parts)
    return content.getvalue()


def read(content: bytes) -> ExportedCampaign:
    """Unpacks what `write` made, and refuses an export that is damaged or of a later release."""
    with open_zip(
        io.BytesIO(content), "the upload", "exported campaign", MAX_ARCHIVE_BYTES
    ) as file:
        try:
            record = RECORD.validate_json(read_member(file, _RECORD))
            with file.open(_POOL) as pool:
                lines = iter(lambda: pool.readline(_MAX_LINE_BYTES).rstrip(), b"")
                chunks = compress(_checked_pool(record, lines))
        except ValidationError as error:
            raise InputError(
                f"this campaign is damaged, or too new: {describe_invalid(error)}"
            ) from error
        models = {
            name.removeprefix(_MODELS).removesuffix(".zip"): read_member(file, name)
            for name in file.namelist()
            if name.startswith(_MODELS) and name.endswith(".zip")
        }
        return ExportedCampaign(record, chunks, read_member(file, _HISTORY), models)


def _checked_pool(record: CampaignRecord, lines: Iterable[bytes]) -> Iterator[bytes]:
    budget_of(record.plan, record.pool)
    missing = {*record.test, *record.training_pairs}
    for line in lines:
        if not record.trains:
            ITEM.validate_json(line)
        elif record.whole_documents:
            stored = LINE.validate_json(line)
            text = stored.read().text
            if not all(each.is_in(text) for each in stored.passages):
                raise InputError("this campaign is damaged: an item is not in its document")
            missing -= {each.item.id for each in stored.passages}
        elif candidates := next(candidates_in([line])):
            missing -= {item_of(candidate.question).id for candidate in candidates}
        else:
            raise InputError("this campaign is damaged: its pool has a document without pairs")
        yield line
    if missing or (record.trains and not (record.rounds and record.rounds[0].model)):
        raise InputError("this campaign is damaged: its rounds do not match its pool")

"""One JSON object a line on standard error, with no user text or secret in it.

Our own records are a fixed phrase with `extra` fields. Of a library's record only the template is
kept, and of an exception only its type and stack, since their values may quote a request.
"""

import logging
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

import orjson

REQUEST_ID_HEADER = "x-request-id"
request_id: ContextVar[str] = ContextVar("request_id", default="")

_STANDARD = {*vars(logging.makeLogRecord({})), "message"}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": str(record.msg).partition("\n")[0],
        }
        if identifier := request_id.get():
            entry["request_id"] = identifier
        if record.name.startswith("tlink"):
            entry |= {key: value for key, value in vars(record).items() if key not in _STANDARD}
        if record.exc_info and record.exc_info[0]:
            kind, _, stack = record.exc_info
            entry["error"] = kind.__name__
            entry["stack"] = [
                f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}"
                for frame, line in traceback.walk_tb(stack)
            ]
        return orjson.dumps(entry, default=str).decode()


def start_logging(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("tlink").setLevel(level)

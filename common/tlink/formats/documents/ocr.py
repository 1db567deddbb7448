"""Reads the text in a picture with RapidOCR, whose models come inside its package."""

import math
import threading
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from statistics import median
from typing import TYPE_CHECKING, Any

from tlink.formats.documents.printed.pages import Page
from tlink.formats.documents.printed.runs import Run

if TYPE_CHECKING:
    from PIL.Image import Image

HOW_TO_GET = "add OCR: in tlink's folder, run pip install '.[ocr]'"
LONGEST_SIDE = 2000
"""In pixels. The engine shrinks a larger picture to this."""

_LEAST_CONFIDENCE = 0.85
# In a narrowed picture the engine misses fewer of the spaces between words, and is quicker.
_NARROWING = 0.8
_LOCK = threading.Lock()


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def read_page(picture: "Image", scale: float = 1.0) -> Page:
    """The lines in a picture of `scale` pixels to the unit, whichever way up it lies."""
    attempts = []
    for degrees in (0, 90, 270, 180):
        turned = picture.convert("RGB").rotate(degrees, expand=True)
        with _LOCK:
            found = _engine()(turned.resize((math.ceil(turned.width * _NARROWING), turned.height)))
        if not found.txts:
            break
        boxes = (found.boxes / (_NARROWING, 1)).tolist()
        lying = sum(math.dist(box[0], box[1]) > math.dist(box[0], box[3]) for box in boxes)
        # The engine makes little of lines that stand on their heads, and knows it.
        confidence = median(found.scores) * (lying >= len(boxes) / 2)
        attempts.append((confidence, list(found.txts), boxes))
        if confidence >= _LEAST_CONFIDENCE:
            break
    if not attempts:
        return Page([], is_scanned=True)
    _, texts, boxes = max(attempts, key=lambda attempt: attempt[0])
    return Page(_straightened(texts, boxes, scale), is_scanned=True)


def _straightened(texts: list[str], boxes: list[Any], scale: float) -> list[Run]:
    """The lines as they would stand on a page that lay straight.

    A box is four corners, clockwise from the top left.
    """
    longest = sorted(boxes, key=lambda box: math.dist(box[0], box[1]))[len(boxes) // 2 :]
    skew = median(math.atan2(box[1][1] - box[0][1], box[1][0] - box[0][0]) for box in longest)
    cosine, sine = math.cos(skew) / scale, math.sin(skew) / scale
    # A box has a rim around its letters, which varies. So all lines get the usual size.
    size = 0.75 * median(math.dist(box[0], box[3]) for box in boxes) / scale
    lines = []
    for text, box in zip(texts, boxes, strict=True):
        across = [x * cosine + y * sine for x, y in box]
        middle = sum(y * cosine - x * sine for x, y in box) / 4
        rim = size / 4
        lines.append(Run(text.strip(), min(across) + rim, max(across) - rim, middle, size))
    return lines


@cache
def _engine() -> Any:
    import tlink.runtime.onnx  # noqa: F401  (turns ONNX Runtime's telemetry off before it loads)

    # isort: split
    from rapidocr import RapidOCR

    # Given no path, the engine would download a model that it found missing or changed.
    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Global.log_level": "critical",
            "Global.max_side_len": LONGEST_SIDE,
        }
    )

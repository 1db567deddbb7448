"""Reads the text in a picture with RapidOCR, whose models come inside its package."""

import math
import threading
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from statistics import median
from typing import TYPE_CHECKING, Any

from tlink.formats.documents.printed.pages import PrintedPage
from tlink.formats.documents.printed.runs import TextRun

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
    """Whether the `ocr` extra is installed."""
    return find_spec("rapidocr") is not None


def recognise_page(picture: "Image", scale: float = 1.0) -> PrintedPage:
    """The lines in a picture of `scale` pixels to the unit, whichever way up it lies."""
    attempts = []
    for degrees in (0, 90, 270, 180):
        turned = picture.convert("RGB").rotate(degrees, expand=True)
        turned = turned.resize((math.ceil(turned.width * _NARROWING), turned.height))
        with _LOCK:
            found = _engine()(turned, use_det=True)
        if not found.txts:
            break
        boxes = found.boxes.tolist()
        lying = sum(math.dist(box[0], box[1]) > math.dist(box[0], box[3]) for box in boxes)
        # The engine makes little of lines that stand on their heads, and knows it.
        confidence = median(found.scores) * (lying >= len(boxes) / 2)
        attempts.append((confidence, turned, list(found.txts), boxes))
        if confidence >= _LEAST_CONFIDENCE:
            break
    if not attempts:
        return PrintedPage([], is_scanned=True)
    _, turned, texts, boxes = max(attempts, key=lambda attempt: attempt[0])
    texts, boxes = _without_overlaps(turned, texts, boxes)
    boxes = [[(x / _NARROWING, y) for x, y in box] for box in boxes]
    return PrintedPage(_straightened(texts, boxes, scale), is_scanned=True)


def _without_overlaps(
    picture: "Image", texts: list[str], boxes: list[Any]
) -> tuple[list[str], list[Any]]:
    """Reads the boxes that overlap along a line again, as one.

    Large type is found a word at a time, and a letter in two boxes makes "in 1994" "in 11994".
    """
    lines: list[tuple[str | None, Any]] = []
    for text, box in sorted(zip(texts, boxes, strict=True), key=lambda each: each[1][0][0]):
        before = next((line for line in lines if _runs_into(line[1], box)), None)
        if before:
            lines.remove(before)
            lines.append((None, [before[1][0], box[1], box[2], before[1][3]]))
        else:
            lines.append((text, box))
    return [_read_line(picture, box) if text is None else text for text, box in lines], [
        box for _, box in lines
    ]


def _runs_into(left: Any, right: Any) -> bool:
    height = min(math.dist(left[1], left[2]), math.dist(right[0], right[3]))
    rise = (left[1][1] + left[2][1] - right[0][1] - right[3][1]) / 2
    return bool(abs(rise) < height / 3 and 0 < left[1][0] - right[0][0] < height)


def _read_line(picture: "Image", box: Any) -> str:
    from PIL.Image import Resampling, Transform

    size = math.ceil(math.dist(box[0], box[1])), math.ceil(math.dist(box[0], box[3]))
    corners = [*box[0], *box[3], *box[2], *box[1]]  # Pillow takes them anticlockwise
    line = picture.transform(size, Transform.QUAD, corners, Resampling.BICUBIC)
    with _LOCK:
        return "".join(_engine()(line, use_det=False).txts or ())


def _straightened(texts: list[str], boxes: list[Any], scale: float) -> list[TextRun]:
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
        lines.append(TextRun(text.strip(), min(across) + rim, max(across) - rim, middle, size))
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

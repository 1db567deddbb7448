"""Scans and photographs of pages, and the pictures inside a word processor's file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING

from tlink.formats.documents import ocr
from tlink.formats.documents.composing import Passage, compose
from tlink.formats.documents.extract import Extract
from tlink.formats.documents.printed.pages import PrintedPage, compose_pages
from tlink.runtime.errors import InputError, LimitError
from tlink.runtime.stopping import checkpoint

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 80_000_000
MAX_FRAMES = 1_000
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
_CHARACTERS_BESIDE_A_SCAN = 200


def read_picture(content: bytes, name: str) -> Extract:
    """Reads a picture's text by OCR. Each frame of a TIFF is a page."""
    if not ocr.is_installed():
        raise InputError(f"{name}: this is a picture; to read it, {ocr.HOW_TO_GET}")
    pages = list(_pages(content, name))
    blank = [str(number) for number, page in enumerate(pages, start=1) if not page.words]
    if len(blank) == len(pages):
        raise InputError(f"{name}: OCR found no text in this picture")
    unread = [f"OCR found no text on these pages: {', '.join(blank)}"] if blank else []
    return replace(compose_pages(pages), unread=unread)


def compose_with_pictures(passages: list[Passage], pictures: Sequence[bytes], name: str) -> Extract:
    """A word processor's text. Where it has next to none, its pictures are taken for scans."""
    length = sum(len(passage.text.strip()) for passage in passages)
    scans = []
    for picture in pictures if length < _CHARACTERS_BESIDE_A_SCAN else ():
        try:
            scans.append(Passage(read_picture(picture, name).text))
        except InputError:
            continue  # it is counted below
    if pictures and not scans and not length:
        cause = "in which OCR found no text" if ocr.is_installed() else f"so {ocr.HOW_TO_GET}"
        raise InputError(f"{name}: this document holds only pictures, {cause}")
    extract = compose([*passages, *scans])
    if unread := len(pictures) - len(scans):
        extract.unread.append(f"{unread} of its {len(pictures)} pictures went unread")
    return extract


def _pages(content: bytes, name: str) -> Iterator[PrintedPage]:
    from PIL import Image, ImageOps, ImageSequence

    too_large = LimitError(f"{name}: larger than the limit of {MAX_PIXELS:,} pixels")
    try:
        with Image.open(BytesIO(content), formats=_FORMATS) as file:
            if file.format == "TIFF" and getattr(file, "n_frames", 1) > MAX_FRAMES:
                raise LimitError(f"{name}: more than the limit of {MAX_FRAMES:,} pages")
            for frame in ImageSequence.Iterator(file) if file.format == "TIFF" else [file]:
                checkpoint()
                if frame.width * frame.height > MAX_PIXELS:
                    raise too_large
                yield ocr.recognise_page(_as_on_paper(ImageOps.exif_transpose(frame)))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:  # Pillow's words for a damaged file
        raise InputError(
            f"{name}: this picture is damaged, or is not one of {', '.join(_FORMATS)}"
        ) from error


def _as_on_paper(picture: "Image") -> "Image":
    """Eight bits a colour, on white, in square pixels: a fax's are twice as tall as wide."""
    from PIL import Image

    across, down = picture.info.get("dpi", (0, 0))
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda value: value / 256).convert("L")
    paper = Image.new("RGBA", picture.size, "white")
    paper.alpha_composite(picture.convert("RGBA"))
    if across and down and 1.2 < across / down < 3:
        return paper.resize((paper.width, round(paper.height * across / down)))
    return paper

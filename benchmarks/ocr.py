"""How many of a text's dated entries are still found in a scan of it.

The opening of each of twenty documents is printed, and scanned at 200 dpi with skew and noise.
Needs the `ocr` extra.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib
import numpy as np
import pypdfium2
from fpdf import FPDF
from PIL import Image, ImageFilter

from tlink.timeline.frame import timeline_frame
from training.corpora import DATA

GENRES = ("business", "clinical", "court", "history", "incident")
DOTS_AN_INCH = 200
CHARACTERS = 2500
MOST_SKEW = 1.5  # degrees
NOISE = 12  # grey levels of 255, as a standard deviation
FONT = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSerif.ttf"


def opening(path: Path) -> str:
    """About a page, up to a full stop."""
    text = path.read_text("utf-8")[:CHARACTERS].expandtabs()
    return text[: max(text.rfind(". "), text.rfind(".\n")) + 1]


def printed(text: str) -> bytes:
    pdf = FPDF()
    pdf.add_font("serif", fname=FONT)
    pdf.set_font("serif", size=10)
    pdf.set_margin(15)
    pdf.add_page()
    pdf.multi_cell(0, 4.8, text, align="L")
    return bytes(pdf.output())


def scan(content: bytes, path: Path, generator: np.random.Generator) -> int:
    """Saves a PDF of pictures, and gives the number of its pages."""
    pictures = []
    for page in pypdfium2.PdfDocument(content):
        picture = page.render(scale=DOTS_AN_INCH / 72, grayscale=True).to_pil().convert("L")
        skew = generator.uniform(-MOST_SKEW, MOST_SKEW)
        picture = picture.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
        grey = np.asarray(picture.filter(ImageFilter.GaussianBlur(0.5)))
        noisy = np.clip(grey + generator.normal(0, NOISE, grey.shape), 0, 255)
        pictures.append(Image.fromarray(noisy.astype(np.uint8)))
    pictures[0].save(
        path, save_all=True, append_images=pictures[1:], resolution=DOTS_AN_INCH, creationDate=None
    )
    return len(pictures)


def dated_entries(folder: Path) -> Counter[tuple[str, ...]]:
    """Each entry's document, event word, first day and last day."""
    frame = timeline_frame(folder)
    dated = frame[frame.section == "dated"]
    return Counter(
        (Path(row.file).stem, str(row.event).lower(), str(row.start), str(row.end))
        for row in dated.itertuples()
    )


def main(folder: Path, per_genre: int, seed: int) -> None:
    texts, scans = folder / "texts", folder / "scans"
    texts.mkdir(parents=True, exist_ok=True)
    scans.mkdir(exist_ok=True)
    choose, generator, pages = random.Random(seed).sample, np.random.default_rng(seed), 0
    for genre in GENRES:
        for path in choose(sorted((DATA / "chronologies/pool" / genre).glob("*.txt")), per_genre):
            (texts / path.name).write_text(text := opening(path), "utf-8")
            pages += scan(printed(text), scans / f"{path.stem}.pdf", generator)
    expected = dated_entries(texts)
    start = time.process_time()
    found = dated_entries(scans)
    seconds = (time.process_time() - start) / pages
    kept = (expected & found).total()
    print(
        f"{len(GENRES) * per_genre} documents, {pages} pages, {seconds:.1f} s of processor a page"
    )
    print(f"Entries kept: {kept} of {expected.total()}, or {kept / expected.total():.1%}")
    print(f"Entries that only the scans give: {(found - expected).total()}")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--per-genre", type=int, default=4)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--keep", type=Path, help="a folder to leave the texts and scans in")
    given = options.parse_args()
    with TemporaryDirectory() as scratch:
        main(given.keep or Path(scratch), given.per_genre, given.seed)

"""Words found and CPU time of OCR, on real scans and on typed pages made into bad scans.

python tests/benchmarks/ocr.py DATA [--pages 24] [--seed 0]
"""

import argparse
import os
import random
import re
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path
from statistics import mean

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from tartui.ingest.ocr.recognised import ScannedPage
from tartui.ingest.ocr.rendering import rendered

FLAWS = {
    "grain": lambda shades, rng: 0.8 * shades + rng.normal(25, 15, shades.shape),
    "specks": lambda shades, rng: np.where(rng.random(shades.shape) < 0.005, 255 - shades, shades),
    "none": lambda shades, rng: shades,
    "black and white": lambda shades, rng: 255 * (shades + rng.normal(0, 15, shades.shape) > 150),
}


def words(text):
    return Counter(re.findall(r"[a-z]{2,}|\d{2,}", re.sub("[\ufffe\x02]", "", text.lower())))


def real_scans(data):
    folder = data / "matter" / "scans"
    transcript = (folder / "linn.txt").read_text(encoding="utf-8")
    for name, number in [("linn", 1), ("skew", 1), *(("cardinal", n) for n in (2, 3, 4))]:
        yield "real", name, ScannedPage(folder / f"{name}.pdf", number, True), transcript


def made_scans(data, pages, seed, folder):
    """Each turned by a right angle and up to 5 degrees; about half of them inside a PDF."""
    rng, files, made = random.Random(seed), sorted(data.glob("catalogs/*.pdf")), count()
    while True:
        pdf = pdfium.PdfDocument(file := rng.choice(files))
        page = pdf[index := rng.randrange(len(pdf))]
        if words(text := page.get_textpage().get_text_range()).total() < 100:
            continue
        if (number := next(made)) == pages:
            return
        dpi, flaw = (300, 200, 150)[number % 3], list(FLAWS)[number % 4]
        angle = rng.uniform(-5, 5) + 90 * rng.randrange(4)
        picture = page.render(dpi / 72, grayscale=True).to_pil().convert("L")
        picture = picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
        shades = FLAWS[flaw](np.asarray(picture, float), np.random.default_rng(number))
        is_pdf = rng.random() < 0.5
        path = folder / f"{number}.{'pdf' if is_pdf else 'tif'}"
        Image.fromarray(shades.clip(0, 255).astype(np.uint8)).save(path, resolution=dpi)
        name = f"{file.stem}#{index + 1}, {flaw}, {angle:.0f}°, {path.name}"
        yield f"{dpi} dpi", name, ScannedPage(path, 1, is_pdf), text


def main():
    os.environ["OMP_THREAD_LIMIT"] = "1"
    from tartui.ingest.ocr.engine import recognise_picture

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=24)
    parser.add_argument("--seed", type=int, default=0)
    given, groups = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as folder:
        made = made_scans(given.data, given.pages, given.seed, Path(folder))
        for group, name, page, text in [*real_scans(given.data), *made]:
            start = time.process_time()
            read = recognise_picture(rendered(page), "eng")
            seconds, true = time.process_time() - start, words(text)
            found = (true & words(read.text)).total() / true.total()
            groups.setdefault(group, []).append((found, seconds))
            about = f"{found:.1%} of {true.total()}, {read.confidence}% sure, {seconds:.1f} s"
            print(f"{group}, {name}: {about}", flush=True)
    for group, results in groups.items():
        found, seconds = zip(*results, strict=True)
        print(
            f"{group}: {len(results)} pages, {mean(found):.1%} of the words (worst "
            f"{min(found):.1%}), {mean(seconds):.1f} s of CPU (worst {max(seconds):.1f})"
        )


if __name__ == "__main__":
    main()

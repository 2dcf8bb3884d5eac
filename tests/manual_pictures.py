"""Draws docs/pictures from the real app: python tests/manual_pictures.py"""

import csv
import os
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from screens import Driver
from textual.app import App

from tartui.cli.app import run_command
from tartui.ui.app import TartuiApp

ROOT = Path(__file__).absolute().parent.parent
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
WIDTH, HEIGHT, SIZE, BASELINE = 12, 24, 20, 19  # of a cell and its letters, in pixels
USUAL, WIDE = (100, 28), (136, 36)
LOW = (100, 20)  # ends above a mail's path, which is that of whoever draws the pictures


@cache
def font(bold, italic, letter):
    """DejaVu's monospaced font lacks Braille, in which the curves are drawn."""
    if "\u2800" <= letter <= "\u28ff":
        return ImageFont.truetype(FONTS / "DejaVuSans.ttf", SIZE - 3)
    style = "Bold" * bold + "Oblique" * italic
    return ImageFont.truetype(FONTS / f"DejaVuSansMono{style and '-' + style}.ttf", SIZE)


def picture(screen):
    image = Image.new("RGB", (screen.size.width * WIDTH, screen.size.height * HEIGHT))
    draw, letters = ImageDraw.Draw(image), []
    for line, strip in enumerate(screen._compositor.render_strips()):
        left, top = 0, line * HEIGHT
        for text, style, _ in strip:
            ink, paper = (
                colour.get_truecolor() if colour else (220, 220, 220)
                for colour in (style.color, style.bgcolor)
            )
            if style.reverse:
                ink, paper = paper, ink
            if style.dim:
                ink = tuple((2 * own + other) // 3 for own, other in zip(ink, paper, strict=True))
            right = left + WIDTH * cell_len(text)
            draw.rectangle((left, top, right, top + HEIGHT), paper)
            if style.underline:
                draw.line((left, top + BASELINE + 2, right, top + BASELINE + 2), ink)
            for letter in text:
                face = font(bool(style.bold), bool(style.italic), letter)
                letters.append(((left, top + BASELINE), letter, ink, face))
                left += WIDTH * cell_len(letter)
    for place, letter, ink, face in letters:
        draw.text(place, letter, ink, face, anchor="ls")
    return image.quantize(256, Image.Quantize.MAXCOVERAGE)


class Camera(Driver):
    folder = ROOT / "docs" / "pictures"

    async def take(self, name):
        self.app.clear_notifications()
        await self.pilot.pause(0.2)
        picture(self.screen).save(self.folder / f"{name}.png", optimize=True)

    async def label(self, until):
        """As the sample's own labels say."""
        with (ROOT / "samples" / "screening.csv").open(encoding="utf-8") as file:
            relevant = {row["id"] for row in csv.DictReader(file) if row["label"] == "1"}
        while not until(self.app.progress):
            shown = self.app.review.project.document(self.screen.row)
            await self.press("y" if shown.id in relevant else "n")


async def first_review(camera):
    await camera.take("first-record")
    await camera.label(until=lambda progress: progress.read == 31)
    await camera.pilot.resize_terminal(*WIDE)
    await camera.take("review")
    await camera.pilot.resize_terminal(*USUAL)
    await camera.label(until=lambda progress: progress.can_stop)
    await camera.take("stop")
    await camera.press("x")
    await camera.take("export")


def after(name, *keys, size=USUAL):
    async def scene(camera):
        await camera.pilot.resize_terminal(*size)
        await camera.press(*keys)
        await camera.take(name)

    return scene


SCENES = {
    "screening": first_review,
    "systematic": after("overview"),
    "investigation": after("thread", "H", size=LOW),
    "catalog": after("page"),
    "news": after("inbox", "down", "space"),
    "courses": after("clusters"),
}


def play(demo):
    async def pilot(pilot):
        camera = Camera(pilot)
        await camera.settle()
        await SCENES[demo](camera)
        pilot.app.exit()

    def run(app):
        App.run(app, headless=True, size=USUAL, auto_pilot=pilot)

    with patch.object(TartuiApp, "run", run), patch("tartui.cli.screen.interactive"):
        assert not run_command(["demo", demo])


if __name__ == "__main__":
    os.environ["TEXTUAL_THEME"] = "tartui"
    Camera.folder.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, chdir(folder):
        for demo in sys.argv[1:] or SCENES:
            play(demo)

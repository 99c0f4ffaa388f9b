"""Play the real app by its keys, and write the README's animation.

Usage: python scripts/animate.py [NotoColorEmoji.ttf]. It needs the dev extra, for Pillow and the
DejaVu fonts that come with matplotlib.
"""

import asyncio
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

from hatter_tui.ui.app import HatterApp

OUTPUT = Path(__file__).parents[1] / "docs" / "hatter.gif"
FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
EMOJI = sys.argv[1] if sys.argv[1:] else "NotoColorEmoji.ttf"
COLUMNS, ROWS, WIDTH, HEIGHT = 120, 36, 9, 18

STILL = 2500  # milliseconds, of the frame that it begins on
# Keys to press, the frames to take after each, the real seconds before each frame, and the
# milliseconds for which each is shown.
SCRIPT = [
    ("", 1, 2, 1200),
    ("C", 1, 1.5, 1200),
    ("enter", 1, 0.6, 1500),
    ("up right right right right down right right down right right right right", 1, 0.1, 200),
    ("up", 1, 0.5, 1800),
    ("escape escape down enter", 0, 1, 0),
    ("up right right right down", 1, 0.1, 300),
    ("", 1, 0.6, 600),
    ("space", 8, 0.5, 450),
    ("", 18, 1.2, 350),
    ("", 1, 5, STILL),
    ("D", 0, 0.5, 0),
    ("down 4 2 down right", 0, 0.1, 0),
    ("enter", 1, 1.5, 800),
    (
        "right down right down down down down right right right up up left up up right right down",
        1,
        0.1,
        250,
    ),
    ("", 1, 0.1, 1200),
]


@cache
def ink(character: str, bold: bool) -> Image.Image:
    """A mask to paint through, or the picture of an emoji."""
    if cell_len(character) == 2:
        picture, font = Image.new("RGBA", (136, 128)), ImageFont.truetype(EMOJI, 109)
        ImageDraw.Draw(picture).text((0, 0), character, font=font, embedded_color=True)
        return picture.resize((2 * WIDTH, HEIGHT), Image.LANCZOS)
    if "─" <= character <= "▟":  # lines and blocks fill their cell, so that they meet
        mask = Image.new("L", (60, 116))
        ImageDraw.Draw(mask).text((0, 0), character, 255, _font("DejaVuSansMono", 100))
        return mask.resize((WIDTH, HEIGHT), Image.BOX)
    name = "DejaVuSans" if "⠀" <= character <= "⣿" else "DejaVuSansMono" + "-Bold" * bold
    mask = Image.new("L", (WIDTH, HEIGHT))
    ImageDraw.Draw(mask).text((WIDTH / 2, 14), character, 255, _font(name, 15), "ms")
    return mask


def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONTS / f"{name}.ttf", size)


def photograph(app: HatterApp) -> Image.Image:
    image = Image.new("RGB", (COLUMNS * WIDTH, ROWS * HEIGHT))
    for row, strip in enumerate(app.screen._compositor.render_strips()):
        x, y = 0, row * HEIGHT
        for text, style, _ in strip:
            front, back = (
                tuple(colour.get_truecolor()) if colour else (0, 0, 0)
                for colour in (style.color, style.bgcolor)
            )
            for character in text:
                mask = ink(character, bool(style.bold))
                image.paste(back, (x, y, x + mask.width, y + HEIGHT))
                image.paste(mask if mask.mode == "RGBA" else front, (x, y), mask)
                x += mask.width
    return image


async def film() -> list[tuple[Image.Image, int]]:
    app, frames = HatterApp(), []
    async with app.run_test(size=(COLUMNS, ROWS)) as pilot:
        for keys, count, wait, shown in SCRIPT:
            for key in keys.split() or [None]:
                await (pilot.press(key) if key else pilot.pause())
                for _ in range(count or 1):
                    await asyncio.sleep(wait)
                    frames += [(photograph(app), shown)] * bool(count)
    return frames


def main() -> None:
    os.environ["COLORTERM"] = "truecolor"  # else the app keeps to the terminal's few colours
    with tempfile.TemporaryDirectory() as os.environ["HATTER_HOME"]:
        frames = asyncio.run(film())
    # It begins on the learned cliff, which is what a viewer that does not animate will show.
    first = next(at for at, (_, shown) in enumerate(frames) if shown == STILL)
    images, durations = zip(*frames[first:], *frames[:first], strict=True)
    sheet = Image.new("RGB", (images[0].width, images[0].height * len(images)))
    for at, image in enumerate(images):
        sheet.paste(image, (0, at * image.height))
    palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
    head, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    head.save(OUTPUT, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


if __name__ == "__main__":
    main()

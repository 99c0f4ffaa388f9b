"""Run the commands of docs/figures.md, and put a small copy of each picture in docs/figures/.

Usage: python -m scripts.draw_figures
"""

import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.figures import PAGE, commands
from benchmarks.report import hatter

with tempfile.TemporaryDirectory() as folder:
    for name, arguments in commands(Path(folder)).items():
        hatter(*arguments)
        picture = Image.open(arguments[-1]).convert("RGB")
        small = picture.resize((picture.width * 2 // 5, picture.height * 2 // 5), Image.LANCZOS)
        small.quantize(128, Image.FASTOCTREE).save(PAGE.with_suffix("") / f"{name}.png")

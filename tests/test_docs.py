"""The manual's commands and Python examples are run, page by page, in an empty folder."""

import re
import shlex
from pathlib import Path

import pytest

from hatter_tui.cli.main import COMMANDS
from hatter_tui.figures.figure import Figure
from tests.helpers import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"`([\w-]+\.(?:py|toml))`[^`]*:\s*\Z")


def needs_a_terminal(arguments):
    command = arguments[0] if arguments else "play"
    unchecked = command in ("lesson", "campaign") and "--check" not in arguments
    return unchecked or command in ("play", "edit", "serve")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    """A block that follows a file's name and a colon is saved as that file."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Figure, "_write", lambda *_: None)  # slow, and tested in tests/figures
    text, scope = page.read_text("utf-8"), {}
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if named := FILE_NAME.search(text[: block.start()]):
            Path(named[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(code, scope)
        elif language == "sh":
            for line in code.splitlines():
                program, *arguments = shlex.split(line, comments=True) or [""]
                if program == "hatter":
                    # An app that was given all it needs gets as far as asking for a terminal.
                    flags = ["--help"] if arguments[:1] == ["serve"] else []
                    flags += ["--runs", "2"] * ("--runs" in arguments)  # the last one counts
                    result = run(*arguments, *flags)
                    stopped = needs_a_terminal(arguments) and "needs a terminal" in result.stderr
                    assert result.exit_code == 0 or stopped, (line, result.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_architecture_names_files_that_exist():
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    named = set(re.findall(r"`([a-z_/]+(?:\.py|/))`", text)) - {"learners/lazy_q.py"}
    missing = [
        name
        for name in named
        if not (ROOT / name).exists() and not any((ROOT / "hatter_tui").rglob(name))
    ]
    assert named
    assert missing == []


def test_every_page_and_command_is_listed():
    readme, commands = (ROOT / "README.md").read_text("utf-8"), ROOT / "docs/commands.md"
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [name for name in COMMANDS if name not in commands.read_text("utf-8")] == []

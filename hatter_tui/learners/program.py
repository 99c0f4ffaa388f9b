"""A student's code, from a file or as an object, and what can be told of it without running it."""

import ast
import inspect
import keyword
import re
import sys
import textwrap
import traceback
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.jit import names_in
from hatter_tui.learners.watchdog import StuckError

# Of `np.random`, what gives the same numbers compiled as interpreted.
PORTABLE = {"random", "random_sample", "rand", "randint", "uniform", "randn", "normal"}


class RuleError(HatterError):
    """The student's code raised an error, or was `stuck`."""

    def __init__(self, path: Path, error: BaseException) -> None:
        self.stuck = isinstance(error, StuckError)
        if isinstance(error, SyntaxError):
            super().__init__(f"{path}:{error.lineno or 1}: SyntaxError: {error.msg}")
            return
        if isinstance(error, StuckError):
            frames, words = error.frames, f"{error} Does a loop never end?"
        else:
            frames = traceback.extract_tb(error.__traceback__)
            words = f"{type(error).__name__}: {error}"
        own = [frame for frame in frames if Path(frame.filename) == path]
        where, line = (f":{own[-1].lineno}", f"\n    {own[-1].line}") if own else ("", "")
        super().__init__(f"{path}{where}: {words}{line}")


class Program:
    """A file, read once."""

    is_file = True

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise HatterError(f"There is no file {path}.")
        self.path, self.name = path, path.name
        try:
            self._study(ast.parse(path.read_bytes(), str(path)))
            self.code = compile(self._tree, str(path), "exec")
        except OSError as error:
            raise HatterError(f"Cannot read {path}: {error.strerror}.") from error
        except (SyntaxError, ValueError) as error:
            raise RuleError(path, error) from error

    def _study(self, tree: ast.Module) -> None:
        self._tree, self._nodes = tree, [n for n in ast.walk(tree) if not _is_seeded_draw(n)]
        fields = "attr", "id", "arg", "name", "module"
        found = (getattr(node, field, None) for node in self._nodes for field in fields)
        self.names = {name for name in found if isinstance(name, str)}
        self.draws = any("random" in name or name == "rvs" for name in self.names)

    def run(self) -> dict[str, Any]:
        """Gives its globals."""
        module = sys.modules["own_rule"] = ModuleType("own_rule")  # where dataclasses look for it
        module.__file__ = str(self.path)
        exec(self.code, vars(module))
        return vars(module)

    @property
    def setting_names(self) -> list[str]:
        """The keys of a `SETTINGS` that is written out, for flags."""
        tables = (
            node.value
            for node in self._nodes
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "SETTINGS"
        )
        keys = (key for each in tables if isinstance(each, ast.Dict) for key in each.keys)
        return [str(key.value) for key in keys if isinstance(key, ast.Constant)]

    @property
    def uncompilable(self) -> str:
        """Why it must stay interpreted, whatever the compiler could make of it."""
        for node in self._nodes:
            if isinstance(node, ast.While):
                return f"the while loop on line {node.lineno} could not be stopped once compiled."
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                target = ast.unparse(node)
                return f"line {node.lineno} assigns to {target}. For an array, write {target}[:]."
        drawn = {n.attr for n in self._nodes if isinstance(n, ast.Attribute)} & {*dir(np.random)}
        at_the_top = any("random" in name for name in self.code.co_names)
        if at_the_top or (self.draws and drawn - PORTABLE):
            return "its random numbers would be other ones once compiled. Draw from agent.rng."
        return ""

    def refusal(self, error: Exception, scope: dict[str, Any]) -> str:
        """The compiler's complaint, as a line of the student's and a reason in words."""
        text, file = str(error), re.escape(self.path.name)
        lines = re.findall(rf'File "[^"]*{file}", line (\d+)', text)
        lines = lines or re.findall(rf"{file} \((\d+)\)", text)
        name = re.search(r"(?:global name|Unknown attribute) '(\w+)'", text)
        if name and name[1] in scope and not callable(scope[name[1]]):
            kind = type(scope[name[1]]).__name__
            why = f"uses the global {kind} {name[1]}. Only arrays from memory() compile"
        elif name:
            why = f"uses {name[1]}, which the compiler does not have"
        elif "readonly array" in text:
            why = "changes a global array. Keep it in memory()"
        else:
            why = "does something that the compiler cannot. Try a plain for loop over numbers"
        if not lines:
            return f"it {why}."
        shown = [n for n in self._nodes if getattr(n, "lineno", 0) == int(lines[0])]
        code = ast.unparse(shown[0]).partition("\n")[0][:70] if shown else ""
        return f"line {lines[0]} ({code}) {why}."


class ObjectProgram(Program):
    """A function or a class that was given from Python. Its globals stay the caller's."""

    is_file = False

    def __init__(self, given: FunctionType | type, role: str) -> None:
        self._given, self._role, self.name = given, role, given.__name__
        members = [given] if isinstance(given, FunctionType) else _methods(given)
        for each in members:  # and the caller's helpers, which they call
            used = (each.__globals__.get(name) for name in names_in(each.__code__))
            helpers = {f for f in used if isinstance(f, FunctionType)} - set(members)
            members += [f for f in helpers if f.__module__ == each.__module__]
        self.path = Path(members[0].__code__.co_filename if members else self.name)
        self.code, trees = compile("", self.name, "exec"), []
        for each in members:
            with suppress(OSError, SyntaxError):
                lines, first = inspect.getsourcelines(each)
                tree = ast.parse(textwrap.dedent("".join(lines)))
                trees.append(ast.increment_lineno(tree, first - 1))
        self._study(ast.Module([node for tree in trees for node in tree.body], []))
        self._unread = len(trees) < len(members)
        if self._unread:
            self.names |= {name for each in members for name in names_in(each.__code__)}
            self.draws = "random" in self.names

    def run(self) -> dict[str, Any]:
        return {self._role: self._given, "__doc__": self._given.__doc__}

    @property
    def uncompilable(self) -> str:
        return "its source cannot be read." if self._unread else super().uncompilable


def as_identifier(name: str) -> str:
    """`lambda` is `lambda_`."""
    return name + "_" * keyword.iskeyword(name)


def _methods(kind: type) -> list[FunctionType]:
    return [method for _, method in inspect.getmembers(kind, inspect.isfunction)]


def _is_seeded_draw(node: ast.AST) -> bool:
    """As in `agent.rng.random`."""
    owner = node.value if isinstance(node, ast.Attribute) else None
    return getattr(owner, "attr", None) == "rng" or getattr(owner, "id", None) == "rng"

"""The words around the editor's board: its title, its rules and its mistakes."""

from collections.abc import Sequence

from hatter_tui.levels.editing.model import EditorModel
from hatter_tui.levels.format.diagnostics import Problem
from hatter_tui.levels.format.table_edits import as_typed, table_at
from hatter_tui.text.lines import Line, clip, left, spread, width_of, wrapped
from hatter_tui.text.numbers import counted, number
from hatter_tui.text.printable import printable
from hatter_tui.ui.kinds.editor import Rule, problem_mark
from hatter_tui.ui.widgets.listing import CHOSEN, Rows


def title_line(model: EditorModel, readable: bool, width: int) -> Line:
    draft, found = model.draft, model.current
    state = (" Editing · unsaved ", CHOSEN) if draft.unsaved else (" Editing ", "auto/mint bold")
    place = f" {printable(draft.path.name)} " if draft.path else " no file yet "
    title = as_typed(table_at(model.source, ()).get("name")) if readable else ""
    name = clip(title or printable(model.source.stem), width // 3)
    end = "solving… ", "muted/floor2"
    if found and found.solution:
        end = f"best value {number(found.solution.start_value)} ", "text/floor2 bold"
    elif found and found.level:
        end = "no mistakes ", "text/floor2 bold"
    elif found:
        mistakes = sum(not each.warning for each in found.problems)
        end = f" ✗ {counted(mistakes, 'mistake')} ", "auto/rose bold"
    start: Line = [(f" {name}  ", "honey/floor2 bold"), state, (place, "muted/floor2")]
    return spread(
        spread(start, [], width - width_of([end]) - 1, "/floor2"), [end], width, "/floor2"
    )


def rule_rows(rules: Sequence[Rule], problems: Sequence[Problem]) -> Rows:
    def line(row: int, width: int) -> Line:
        label, value, key, _ = rules[row]
        words: Line = [(f" {label:<12}", "muted"), (left(value, width - 15), "text")]
        return spread(words, [problem_mark(problems if key else (), key)], width)

    return Rows(len(rules), None, line)


def problem_lines(
    problems: Sequence[Problem], numbered: bool, width: int, height: int
) -> list[Line]:
    lines = list[Line]()
    for problem in problems[:height]:
        words = f"line {problem.line}: " * numbered + problem.message
        for y, line in enumerate(wrapped(words, "honey" if problem.warning else "rose", width - 2)):
            lines.append([(" ", "") if y else problem_mark([problem], ()), (" ", ""), *line])
    if len(lines) > height:
        lines[height - 1] = [*spread(lines[height - 1], [], width - 1), ("…", "muted")]
    return lines

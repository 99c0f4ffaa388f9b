"""The commands for editing a grid. Each is a method of `GridEditor`."""

from hatter_tui.ui.base.commands import ARROW_KEY_LIST, DIGIT_KEY_LIST, Command, plus_and_minus

# ruff: noqa: E501 (a command is one line)
# fmt: off
KEYS = (
    (
        Command(ARROW_KEY_LIST, "tool.arrow({key})", "move", "Move the cursor", "Paint", shown_as="←↑↓→"),
        Command("space,enter", "tool.paint", "paint", "Paint with the chosen tile (or click, or drag)", "Paint"),
        Command(DIGIT_KEY_LIST, "tool.choose_brush({key})", "tile", "Choose a tile", "Paint", shown_as="1-9"),
    ),
    (
        Command("x,delete,backspace", "tool.paint(True)", "erase", "Erase (or click the right button)", "Paint"),
        Command("d", "tool.toggle_pen", lambda s: "pen up" if s.tool.pen else "pen", "Pen down or up: moving paints", "Paint"),
        Command("f", "tool.fill", "fill", "Fill the patch under the cursor", "Paint"),
        Command("r", "tool.size_form", "resize", "Resize the map", "Grid"),
        *plus_and_minus("tool.blow", "wind", "More wind northward in this column", "More wind southward in this column", "Grid"),
        Command("g", "tool.rules_form", "", "Rules: rewards, slip, moves, wind, gust", "Grid"),
    ),
    (
        Command("tab", "tool.next_brush(1)", "", "Next tile", "Paint"),
        Command("shift+tab", "tool.next_brush(-1)", "", "Previous tile", "Paint"),
        Command("i", "tool.pick", "", "Choose the tile under the cursor", "Paint"),
        Command("home,end,pageup,pagedown", "tool.arrow({key})", "", "Home, End, PgUp, PgDn: ten cells", "Paint", shown_as="PgUp"),
        Command("n", "tool.tile_form(True)", "", "New tile of your own", "Grid"),
        Command("e", "tool.tile_form", "", "Change the chosen tile", "Grid"),
        Command("X", "tool.remove_tile", "", "Remove the chosen tile from the level", "Grid"),
        Command("right_square_bracket", "tool.splice('column', True)", "", "Insert a column here", "Grid"),
        Command("left_square_bracket", "tool.splice('column', False)", "", "Delete this column", "Grid"),
        Command("right_curly_bracket", "tool.splice('row', True)", "", "Insert a row here", "Grid"),
        Command("left_curly_bracket", "tool.splice('row', False)", "", "Delete this row", "Grid"),
        Command("v", "tool.next_view", "view", "Values, arrows or tiles only", "Grid"),
    ),
)
# fmt: on

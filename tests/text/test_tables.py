from hatter_tui.text.tables import plain_table, styled, table


def test_words_go_left_and_figures_right_whatever_a_character_s_width():
    rows = [("room", "V"), ("🍵", "-12.5"), ("hall", "3")]
    assert plain_table(rows).splitlines() == ["room      V", "🍵    -12.5", "hall      3"]


def test_a_cell_is_clipped_to_its_column_and_keeps_its_style():
    [line] = table([styled("mint", "tulgey wood", "7", "unseen")], [6, 3, 0])
    assert line == [("tulge…", "mint"), ("  7", "mint"), ("", "mint")]

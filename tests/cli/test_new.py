import pytest

from tests.helpers import run


@pytest.mark.parametrize("kind", ["grid", "rooms", "maze", "casino"])
def test_a_new_level_passes_check(kind, tmp_path):
    path = tmp_path / "folder" / "new.toml"
    assert run("new", kind, path, "--seed", 3).exit_code == 0
    assert run("check", path).stdout.startswith(f"{path}: ok.")


@pytest.mark.parametrize("kind", ["grid", "maze"])
def test_the_size_is_the_maps(kind, tmp_path):
    run("new", kind, tmp_path / "new.toml", "--size", "30x7")
    assert "ok. 30x7 cells" in run("check", tmp_path / "new.toml").stdout


def test_a_file_is_replaced_only_when_asked(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("my work")
    assert run("new", "grid", path).exit_code == 2
    assert path.read_text() == "my work"
    assert run("new", "grid", path, "--force").exit_code == 0
    assert "[grid]" in path.read_text()


@pytest.mark.parametrize(
    ("kind", "name", "size", "words"),
    [
        ("maze", "a.toml", "big", "21x11"),
        ("maze", "a.toml", "1x1", "from 2"),
        ("grid", "a.toml", "99999x99999", "2,000,000"),
        ("casino", "a.toml", "4x3", "grid or a maze"),
        ("maze", "a.txt", "5x5", "a.toml"),
    ],
)
def test_a_bad_request_writes_nothing(kind, name, size, words, tmp_path):
    result = run("new", kind, tmp_path / name, "--size", size)
    assert result.exit_code == 2
    assert words in result.stderr
    assert not (tmp_path / name).exists()

import numpy as np
import pytest

from hatter_tui.errors import HatterError
from hatter_tui.experiments.experience_csv import read_experience, write_experience
from hatter_tui.levels.load import load_level
from tests.learners.offline.data import experience, level_from, random_play

CLIFF = load_level("cliff")
HEADER = "state,action,reward,next_state,ended\n"
CLEAN = HEADER + "r3c0,north,-1.5,r2c0,false\nr2c11,south,-1,,true\n"
STEPS = [[36, 35], [0, 1], [-1.5, -1], [24, 37], [True, False]]


@pytest.fixture
def read(tmp_path):
    def read(text, level=CLIFF):
        path = tmp_path / "steps.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return [column.tolist() for column in read_experience(path, level)]

    return read


def with_rewards(rewards, delimiter):
    rows = 'r3c0,north,"{}",r2c0,false\n' * len(rewards)
    return (HEADER + rows).replace(",", delimiter).format(*rewards)


def test_the_file_is_as_documented(tmp_path):
    steps = experience([(36, 0, -1.5, 24), (35, 1, -1, 37)])
    write_experience(tmp_path / "out.csv", CLIFF, [steps])
    assert (tmp_path / "out.csv").read_bytes() == CLEAN.encode()


def test_steps_round_trip_exactly(tmp_path):
    level = level_from('[rooms."salle à thé".machines]\n"1" = [{}]\n"01" = [{ ends = true }]')
    steps = random_play(level.world, 200, 0)
    steps.reward[:] = np.random.default_rng(0).normal(size=200) * 10.0 ** np.linspace(-300, 25, 200)
    steps.reward[:3] = 1.234, 1000, 0.1
    write_experience(tmp_path / "out.csv", level, iter([steps, steps]))
    again = read_experience(tmp_path / "out.csv", level)
    for written, found in zip(steps[:4], again, strict=False):
        assert found.tolist() == written.tolist() * 2


def test_a_failed_write_keeps_the_old_file(tmp_path):
    def chunks():
        yield experience([(36, 0, -1, 24)])
        raise KeyboardInterrupt

    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_experience(tmp_path / "out.csv", CLIFF, chunks(), force=True)
    assert (tmp_path / "out.csv").read_text() == "old"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ",").upper(),
        CLEAN.replace(",", "\t").replace("true", "VRAI").replace("false", "FAUX"),
        CLEAN.replace(",", " , ").replace("-", "−"),
        CLEAN.replace("-1.5", '"-1,5"').replace("true", "1").replace("false", "0"),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        CLEAN.replace(",,", ",r3c11,"),
        CLEAN.replace("r2c11", HEADER + "r2c11"),
        'My "walk, by state\n\nsep=,\n' + CLEAN,
        "Ended,Note,Reward,Action,State,Next State\nno,x,-1.5,north,r3c0,r2c0\nyes,,-1,south,r2c11",
    ],
)
def test_a_file_from_a_spreadsheet_reads_the_same(read, text):
    assert read(text) == STEPS


def test_numbered_rooms_survive_a_column_of_decimals(read):
    level = level_from("[rooms.1.machines]\ngo = [{ to = '2' }]\n[rooms.2.machines]\ngo = [{}]")
    assert read(HEADER + "1.0,go,0,2.0,false", level)[3] == [1]


@pytest.mark.parametrize(
    ("rewards", "delimiter", "expected"),
    [
        (["1.234"], ",", [1.234]),
        (["1,234"], ";", [1.234]),
        (["1,234", "0.5"], ",", [1234, 0.5]),
        (["1,234", "0,5"], ",", [1.234, 0.5]),
        (["-1.234", "0,5"], ";", [-1234, 0.5]),
        (["1.234,5", "1 234", "1,5E-03"], ";", [1234.5, 1234, 0.0015]),
        (["1,234,567", "1,000"], ",", [1234567, 1000]),
    ],
)
def test_a_column_settles_what_its_marks_mean(read, rewards, delimiter, expected):
    assert read(with_rewards(rewards, delimiter))[2] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("r2c11", "r2c111"), r':3: .*"r2c111". Did you mean "r2c11"'),
        ("Title\n\n" + CLEAN.replace("north", "nrth"), r':4: .*"nrth". Did you mean "north"'),
        (CLEAN.replace("r2c0", ""), ":2: next_state is blank"),
        (CLEAN.replace("r2c0", "r3c11"), ":2: .*ended must be true"),
        (CLEAN.replace(",,", ",r9c9,"), ':3: .*"r9c9"'),
        (CLEAN.replace("true", "maybe"), ":3: ended must be"),
        *((CLEAN.replace("-1.5", bad), ":2: the reward") for bad in ["nan", "-inf", "1e999", ""]),
        (CLEAN.replace("-1.5", "-1,5"), ":2: .*decimal comma"),
        (with_rewards(["1", "1,234"], ","), ":3: .*decimals or thousands"),
        (with_rewards(["1.234"], ";"), ":2: .*decimals or thousands"),
        (CLEAN.replace("reward", "pay"), ':1: there is no column "reward"'),
        (CLEAN.replace("ended", "ended,state"), ":1: two columns"),
        (CLEAN.replace("r3c0", "a").replace("south", "b"), r":2: .*\n.*:3: "),
        ("", "no header"),
        ("x" * 200_000, "longer than"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: repr(value[-20:]),
)
def test_a_mistake_is_reported_with_its_line(read, text, message):
    with pytest.raises(HatterError, match=message):
        read(text)


def test_damaged_files_are_read_soundly_or_refused(read):
    rng, refused = np.random.default_rng(0), 0
    scraps = [
        *(bytes([b]) for b in b',;"\n\r\t.-e 019rc\0\xff\x1b'),
        b"",
        b"9" * 5000,
        "²".encode(),
    ]
    for _ in range(1000):
        data = bytearray(CLEAN.encode())
        for _ in range(rng.integers(1, 4)):
            at = rng.integers(len(data))
            data[at : at + rng.integers(3)] = scraps[rng.integers(len(scraps))]
        try:
            state, action, reward, after, _ = read(bytes(data))
        except HatterError as error:
            refused += 1
            assert "\x1b" not in str(error)
        else:
            assert set(state) <= set(range(37)) and set(after) <= set(range(38))
            assert set(action) <= set(range(4)) and np.isfinite(reward).all()
    assert 0 < refused < 1000

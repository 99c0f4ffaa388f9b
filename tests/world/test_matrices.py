import io
import zipfile

import numpy as np
import pytest
from scipy import sparse

from hatter_tui import api
from hatter_tui.errors import HatterError
from hatter_tui.levels.editing.draft import open_draft
from tests.helpers import run, run_json

P = np.array([np.eye(2), np.eye(2)[::-1]])  # stay, swap
R = np.array([[0, 1], [4, 0]])
# pymdptoolbox's forest, whose values its manual gives.
FOREST = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
HARVEST = np.array([[0, 0], [0, 1], [4, 2]])


def values(*given, **options):
    return pytest.approx(api.solve(api.world_from_matrices(*given, **options)).values.tolist())


def objects(items):
    array = np.empty(len(items), object)
    array[:] = items
    return array


@pytest.mark.parametrize(
    "form",
    [
        np.array,
        np.ndarray.tolist,
        lambda p: tuple(map(sparse.coo_array, p)),
        lambda p: objects([sparse.csr_matrix(each) for each in p]),
        lambda p: [sparse.lil_matrix(p[0]), p[1]],
    ],
)
def test_every_shape_gives_the_known_values(form):
    assert values(form(P), R, 0.5) == [5, 8]
    assert values(form(P), sparse.csr_array(R), 0.5) == [5, 8]
    assert values(form(P), [0, 1], 0.5) == [1, 2]
    assert values(form(P), form(P * R.T[:, :, None]), 0.5) == [5, 8]
    assert values(form(FOREST), HARVEST, 0.9) == [26.244, 29.484, 33.484]


def test_sparse_matrices_stay_sparse():
    n = 100_000  # 80 GB, if dense
    onward = sparse.eye_array(n, k=1)
    world = api.world_from_matrices([onward], [-2 * onward], 1)
    assert world.outcomes(n - 2, 0) == [(1, world.end, -2, True)]


def test_states_and_actions_keep_their_numbers_around_endings():
    p = np.zeros((2, 4, 4))
    p[1, 1, 0] = p[0, 2, 1] = p[1, 2, 2] = p[:, 3, 3] = 1
    world = api.world_from_matrices(p, [[9, 9], [-np.inf, -1], [-1, -1], [0, 0]], 1)
    assert list(world.action_names) == [("end",), ("1",), ("0", "1"), ("0", "1")]
    assert api.solve(world).values.tolist() == [0, -1, -2, 0]
    assert world.starts.tolist() == [1, 2]
    assert world.outcomes(3, 1) == [(1, world.end, 0, True)]
    assert values(p, [5, -1, -1, 0], 1) == [5, 4, 3, 0]


@pytest.mark.parametrize(
    ("p", "r", "words"),
    [
        (FOREST.transpose(1, 0, 2), HARVEST, r"\(S, A, S\): give np.transpose\(P, \(1, 0, 2\)\)"),
        (FOREST.transpose(1, 2, 0), HARVEST, r"\(S, S, A\): give np.transpose\(P, \(2, 0, 1\)\)"),
        (FOREST.transpose(0, 2, 1), HARVEST, "looks transposed"),
        (FOREST, HARVEST.T, r"looks like \(A, S\)"),
        (FOREST, [1, 2], r"R has the shape \(2,\)"),
        (FOREST[0], HARVEST, r"give \[P\]"),
        (FOREST / 2, HARVEST, r"Row 0 of P\[0\] sums to 0.5"),
        (-FOREST, HARVEST, r"P\[0\]\[0, 0\] is -0.1"),
        (0 * FOREST, HARVEST, "all zeros"),
        (P, [[0, np.nan], [0, 0]], "R is nan for action 1 of state 0"),
        ([np.eye(2), np.eye(3)], R, "one shape"),
        ([[[1], [0, 1]]], R, "equally long"),
        ({0: {}}, R, "world_from_table"),
    ],
)
def test_wrong_matrices_are_refused_with_the_cause(p, r, words):
    with pytest.raises(HatterError, match=words):
        api.world_from_matrices(p, r)


def test_an_npz_is_a_level(home):
    (home / "levels").mkdir(parents=True)
    path = home / "levels/two.npz"
    names = {"state_names": ["a", "b"], "action_names": ["stay", "swap"]}
    np.savez_compressed(path, P=P, R=R, gamma=0.5, start=1, **names)
    report = run_json("solve", "two")
    assert report["policy"] == {"a": ["swap"], "b": ["stay"]}
    assert report["start_value"] == pytest.approx(8)
    assert run_json("solve", path, "--gamma", 0)["values"] == {"a": 1, "b": 4}
    assert "needs a terminal" in run("play", path).stderr
    with pytest.raises(HatterError, match="no text to edit"):
        open_draft(path)


@pytest.mark.parametrize(
    ("arrays", "words"),
    [
        ({"T": P, "R": R}, 'no array P: it holds "T", "R"'),
        ({"P": objects([sparse.csr_array(each) for each in P]), "R": R}, "never unpickled"),
        ({"P": P, "R": R, "gama": 0.5}, 'Did you mean "gamma"'),
        ({"P": P, "R": R, "gamma": "half"}, "gamma must be one number"),
        ({"P": P, "R": R, "start": 2}, "start must be"),
    ],
)
def test_a_wrong_npz_is_refused(tmp_path, arrays, words):
    np.savez(tmp_path / "x.npz", **arrays)
    with pytest.raises(HatterError, match=f"x.npz: .*{words}"):
        api.load_level(tmp_path / "x.npz")


def test_an_npz_is_measured_by_its_headers(tmp_path):
    header, path = io.BytesIO(), tmp_path / "x.npz"
    claim = {"descr": "<f8", "fortran_order": False, "shape": (4, 10**6, 10**6)}
    np.lib.format.write_array_header_1_0(header, claim)
    with zipfile.ZipFile(path, "w") as archive:
        for name in "PR":
            archive.writestr(f"{name}.npy", header.getvalue())
    assert "the limit is 50,000,000" in run("check", path).stderr
    path.write_text("P = 1")
    assert "damaged" in run("check", path).stderr

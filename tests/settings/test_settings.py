import pytest

from hatter_tui.errors import HatterError
from hatter_tui.learners.registry import REGISTRY, resolve
from hatter_tui.settings import SETTINGS, parse_setting
from hatter_tui.settings.schedule import rate


@pytest.mark.parametrize(
    ("words", "episodes", "visits", "expected"),
    [
        ("0.25", 1000, 1000, 0.25),
        ("1/4", 1000, 1000, 0.25),
        ("1/N", 0, 8, 0.125),
        ("10/n", 0, 4, 1),
        ("1/n to 0.02", 0, 1000, 0.02),
        ("glie", 0, 25, 0.2),
        ("1/episode", 3, 1, 0.25),
        ("1 to 0.2 over 100", 50, 1, 0.6),
        ("1 to 0.2 over 100", 500, 1, 0.2),
        (" 1  TO 0.2 halving every 10 episodes", 20, 1, 0.4),
    ],
)
def test_schedules(words, episodes, visits, expected):
    schedule = SETTINGS["epsilon"].schedule(parse_setting("epsilon", words))
    assert rate(schedule, episodes, visits) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "given"),
    [
        *(("alpha", bad) for bad in (1.5, -0.1, "nan", "0,5", "", True, [1], "glie", "1/0")),
        *(("epsilon", bad) for bad in ("2 to 0 over 5", "1 to 0 over 0", "1 to 0 over 1e999")),
        ("n", 2.5),
        ("n", "inf"),
        ("actor", "bolzmann"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, given):
    with pytest.raises(HatterError, match=f"^{name} must be"):
        parse_setting(name, given)


def test_given_beats_the_level_which_beats_the_default():
    suggested = {"alpha": 0.3, "epsilon": 0.3, "n": 9, "sarsa": {"epsilon": 0.4}}
    settings = resolve(REGISTRY["sarsa"], {"initial_q": "2"}, suggested)
    assert [settings.get(name) for name in ("alpha", "epsilon", "n")] == [0.3, 0.4, None]
    assert resolve(REGISTRY["sarsa"], {"alpha": 1}, suggested)["alpha"] == 1


@pytest.mark.parametrize(
    ("learner", "given", "message"),
    [
        ("lspi", {"alpha": 0.1}, "lspi does not use alpha"),
        ("sarsa", {"temperature": 1}, "only with actor boltzmann"),
        ("fqi", {"degree": 1}, "only with regressor linear and features polynomial"),
        ("sarsa", {"alpah": 1}, 'Did you mean "alpha"'),
    ],
)
def test_a_setting_that_would_do_nothing_is_an_error(learner, given, message):
    with pytest.raises(HatterError, match=message):
        resolve(REGISTRY[learner], given)

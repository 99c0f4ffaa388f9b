import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own levels or saves."""
    monkeypatch.setenv("HATTER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"

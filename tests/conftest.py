import gc
import os

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the test workers already fill the cores
gc.set_threshold(50_000, 10, 50)  # a full collection is slow, with all that the compiler keeps

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture
def interpreted(monkeypatch):
    """For a test whose steps take less time than compiling a loop that no other test uses."""
    from hatter_tui.jit import Kernel

    monkeypatch.setattr(Kernel, "engage", lambda *args, **options: False)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own levels or saves."""
    monkeypatch.setenv("HATTER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"

import importlib
import sys

from hatter_tui.jit import Kernel


def test_an_edit_to_a_function_in_another_file_is_not_hidden_by_the_cache(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "caller.py").write_text("from callee import rule\ndef loop(x): return rule(x)")
    results = []
    for factor in 2, 3:
        (tmp_path / "callee.py").write_text(f"def rule(x): return {factor} * x")
        importlib.invalidate_caches()
        results.append(Kernel(importlib.import_module("caller").loop).compiled(5))
        del sys.modules["caller"], sys.modules["callee"]
    assert results == [10, 15]

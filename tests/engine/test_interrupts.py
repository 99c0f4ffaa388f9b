import subprocess
import sys

PRESSING = """
import _thread, signal, threading
from hatter_tui.jit import Compile
from hatter_tui.engine.run import Run
from hatter_tui.levels.load import load_level

signal.signal(signal.SIGINT, signal.default_int_handler)
run = Run(load_level("cliff").world, "q-learning", compile=Compile.AT_ONCE)
run.play(steps=1)
for _ in range(10):
    try:
        threading.Timer(0.01, _thread.interrupt_main).start()
        run.play(steps=10**12)
    except KeyboardInterrupt:
        print("stopped")
"""


def test_ctrl_c_in_compiled_code_is_a_keyboard_interrupt_and_not_a_crash():
    result = subprocess.run([sys.executable, "-c", PRESSING], capture_output=True, timeout=120)
    assert (result.returncode, result.stdout.count(b"stopped")) == (0, 10)

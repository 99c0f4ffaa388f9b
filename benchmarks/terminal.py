"""The app in a pseudo-terminal. It needs Linux, for /proc."""

import os
import select
import struct
import subprocess
import sys
import time
from pathlib import Path

COLUMNS, ROWS = 200, 50
# Answering this question makes the app bracket each frame, as modern terminals have it do.
SYNC_QUERY, SYNC_ANSWER, FRAME_END = b"\x1b[?2026$p", b"\x1b[?2026;2$y", b"\x1b[?2026l"


class Terminal:
    """`hatter` with some arguments, in a pseudo-terminal."""

    def __init__(self, *arguments: str, **variables: str) -> None:
        if not Path("/proc/self/statm").exists():
            raise SystemExit("Benchmarks of the app need Linux.")
        import fcntl
        import termios

        self._ours, theirs = os.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
        size = {"COLUMNS": str(COLUMNS), "LINES": str(ROWS)}
        env = os.environ | size | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | variables
        command = [sys.executable, "-m", "hatter_tui", *arguments]
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=env
        )
        os.close(theirs)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._ours)

    def press(self, keys: str) -> None:
        os.write(self._ours, keys.encode())

    def read(self, seconds: float, until: str | None = None) -> bytes:
        output, deadline = bytearray(), time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            if select.select([self._ours], [], [], left)[0]:
                chunk = os.read(self._ours, 1 << 16)
                output += chunk
                if SYNC_QUERY in chunk:
                    os.write(self._ours, SYNC_ANSWER)
                if until and until.encode() in output[-len(chunk) - len(until) :]:
                    return bytes(output)
        if until:
            raise TimeoutError(f'The app never showed "{until}".')
        return bytes(output)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def settle(self) -> None:
        """Wait until the compiler and the solver have finished."""
        for _ in range(240):
            before = self.cpu_seconds()
            self.read(0.5)
            if self.cpu_seconds() - before < 0.05:
                return

    def frames(self, seconds: float) -> float:
        return self.read(seconds).count(FRAME_END) / seconds

    def resting(self, seconds: float) -> float:
        """Pause. Gives the percentage of a core that is then used."""
        self.press("p")
        self.settle()
        before = self.cpu_seconds()
        self.read(seconds)
        return 100 * (self.cpu_seconds() - before) / seconds

"""The command as a real process, with pipes or with its stderr on a terminal."""

import os
import pty
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

PATIENCE = 120  # seconds; only a hang takes this long
_SECONDS_BETWEEN_SIGNALS = 15  # so long that the next one does not cut short a command's ending


def heed_ctrl_c():
    """A `preexec_fn`. A shell's background job would pass on that Ctrl-C is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def signal_until_ended(process, send, attend=lambda: time.sleep(0.02)):
    """Call `send` until the process ends, and `attend` meanwhile. Returns the exit code.

    One signal may not do: Python drops an exception that is raised within a finalizer.
    """
    for _ in range(PATIENCE // _SECONDS_BETWEEN_SIGNALS):
        send()
        deadline = time.monotonic() + _SECONDS_BETWEEN_SIGNALS
        while time.monotonic() < deadline:
            if process.poll() is not None:
                return process.returncode
            attend()
    raise AssertionError("the process outlived every signal")


def command_line(*arguments):
    return [sys.executable, "-m", "sparselife", *map(str, arguments)]


def sparselife(*arguments, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    environment = {**os.environ, **(env or {})}
    return subprocess.run(command_line(*arguments), env=environment, timeout=PATIENCE, **options)


class Terminal:
    def __init__(self, process, descriptor):
        self.process, self.descriptor, self.received = process, descriptor, b""

    def read_until(self, text=None):
        """Everything shown, once it holds `text` or the process has closed the terminal."""
        deadline = time.monotonic() + PATIENCE
        while text is None or text.encode() not in self.received:
            assert time.monotonic() < deadline, self.received[-500:]
            if not self._read():
                assert text is None, self.received
                break
        return self.received.decode(errors="replace")

    def interrupt(self):
        """Press Ctrl-C, and return the exit code."""
        return self.end_by(signal.SIGINT)

    def end_by(self, number):
        process = self.process
        return signal_until_ended(process, lambda: process.send_signal(number), self._read)

    def _read(self):
        """Take whatever is shown in a moment. False once the process has closed the terminal."""
        if not select.select([self.descriptor], [], [], 0.02)[0]:
            return True
        try:
            chunk = os.read(self.descriptor, 4096)
        except OSError:
            return False
        self.received += chunk
        return bool(chunk)


@contextmanager
def at_terminal(*arguments):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        command_line(*arguments),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm", "COLUMNS": "100", "PYTHONIOENCODING": "utf-8"},
        text=True,
        preexec_fn=heed_ctrl_c,
    ) as process:
        os.close(theirs)
        try:
            yield Terminal(process, ours)
        finally:
            process.kill()
            os.close(ours)

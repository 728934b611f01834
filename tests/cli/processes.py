"""The command as a real process, with pipes or with its stderr on a terminal."""

import os
import pty
import select
import subprocess
import sys
import time
from contextlib import contextmanager

PATIENCE = 120  # seconds; only a hang takes this long


def command_line(*arguments, without=()):
    """How to start the command, perhaps as if some modules were not installed."""
    if not without:
        return [sys.executable, "-m", "sparselife", *map(str, arguments)]
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({without!r}));"
        "from sparselife.cli import main; sys.exit(main())"
    )
    return [sys.executable, "-c", script, *map(str, arguments)]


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
            assert select.select([self.descriptor], [], [], deadline - time.monotonic())[0]
            try:
                chunk = os.read(self.descriptor, 4096)
            except OSError:
                chunk = b""
            if not chunk:
                assert text is None, self.received
                break
            self.received += chunk
        return self.received.decode(errors="replace")


@contextmanager
def at_terminal(*arguments, without=()):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        command_line(*arguments, without=without),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm", "COLUMNS": "100", "PYTHONIOENCODING": "utf-8"},
        text=True,
    ) as process:
        os.close(theirs)
        try:
            yield Terminal(process, ours)
        finally:
            process.kill()
            os.close(ours)

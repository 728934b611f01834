import pytest

from sparselife.engines.fast import threads


@pytest.fixture
def helpers(monkeypatch):
    """A list that gains an item whenever an engine starts a thread."""
    started, start = [], threads.start_new_thread
    monkeypatch.setattr(threads, "start_new_thread", lambda *args: started.append(start(*args)))
    return started

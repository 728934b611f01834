"""Finding out whether following streams would pay. `compiled.streams` says what that means."""

from itertools import chain

from sparselife.engines.fast.hashlife.tree import STREAM_STEP, VELOCITIES, Poll, Store
from sparselife.engines.jit.struct import LONG, longs, zeros
from sparselife.geometry import Cell

_LINES = ((1, 0), (0, 1), (1, 1), (1, -1))
_VELOCITIES = [(n * x, n * y) for x, y in _LINES for n in range(1, (1 << STREAM_STEP) + 1)]
_SHORTEST_STEP = 8  # a shorter jump would not repay parting the two trees and merging them again
_FEWEST_ROWS = 100_000  # until the table has so many, nothing is slow enough to be worth a poll
_POLLED = 128  # rows
_GOLDEN_RATIO = 0.618034  # steps of this size spread evenly, however soon they stop
# Even where streams are nearly all the work, most rows are too small to hold two of them.
_WINNING_SHARE = 1 / 5
_LONG_WAY = 4  # times as far as the run has come
_ROWS_PER_PASS = 200  # at most, if following streams is doing any good


class StreamWatch:
    """Other patterns take two or three times as long as pairs, so it goes by the evidence."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._wins, self._wins_needed = 0, 2  # polls in a row

    def suit(self, step: int) -> bool:
        """Whether a jump is to follow streams."""
        return self._store.follows_streams and step >= _SHORTEST_STEP

    def review(self, done: int, remaining: int) -> None:
        """Start or stop following streams. Call it when the table is full."""
        store, tree = self._store, self._store.tree
        passes, tree.passes = tree.passes, 0
        if tree.step < _SHORTEST_STEP or tree.count < _FEWEST_ROWS:
            return
        if store.follows_streams:
            if passes * _ROWS_PER_PASS < tree.count:  # the streams have ended, or are too close
                self._wins, self._wins_needed = 0, 2 * self._wins_needed
                store.follow_streams(0, 0)
            return
        velocity = self._poll()
        self._wins = self._wins + 1 if velocity else 0
        # All that is not a stream must be learnt again, which a run near its end would not repay.
        if velocity and self._wins + (remaining >= _LONG_WAY * done) >= self._wins_needed:
            store.follow_streams(*velocity)

    def _poll(self) -> Cell | None:
        """The velocity of the streams, if many of the latest rows hold some that go both ways."""
        native, tree = self._store.native, self._store.tree
        velocities = longs(chain.from_iterable(_VELOCITIES), 2 * VELOCITIES)
        poll = Poll(velocities=velocities, votes=zeros(VELOCITIES, LONG))
        for polled in range(_POLLED):
            share = polled * _GOLDEN_RATIO % 1
            native.poll_node(tree, poll, tree.count - 1 - int(tree.count / 2 * share))
            if polled == _POLLED // 4 and max(poll.votes) < polled * _WINNING_SHARE / 2:
                return None
        votes, velocity = max(zip(poll.votes, _VELOCITIES, strict=True))
        return velocity if votes >= _POLLED * _WINNING_SHARE else None

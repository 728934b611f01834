"""Pattern: an immutable set of live cells under a rule.

The engines, views and analysis are imported by the methods that need them, since importing them
takes longer than many programs run.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, cast

import attrs

from sparselife import geometry
from sparselife.cells import matrices
from sparselife.cells.components import interacting_groups
from sparselife.cells.document import Document, Labels, live, rule_of_both, unmarked
from sparselife.cells.states import check_states, read_only, require_states
from sparselife.errors import FormatError, RuleError
from sparselife.geometry import Box, BoxLike, Cell, Cells, Contents, States
from sparselife.multistate import contents_under, step_any
from sparselife.rule import LIFE, Rule
from sparselife.step import step
from sparselife.support.limits import brief, check_pattern_size, integer

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import DTypeLike, NDArray

    from sparselife.views.notebook import Portrait

_PICKLE_VERSION = 1


@attrs.frozen(init=False, repr=False, eq=False, getstate_setstate=False)
class Pattern:
    """A frozenset of live `(x, y)` cells and their rule; x grows rightwards, y downwards.

    Equality and hash use the cells, their states, the background and the rule, and not the labels.
    Every operation returns a new Pattern.
    """

    cells: Cells
    rule: Rule
    generation: int
    name: str | None
    author: str | None
    comments: tuple[str, ...]
    _states: States | None = attrs.field(alias="_states")  # None if every cell is in state 1

    def __init__(
        self,
        cells: Iterable[Cell] = (),
        rule: Rule | str = LIFE,
        *,
        generation: int = 0,
        name: str | None = None,
        author: str | None = None,
        comments: Iterable[str] = (),
        _states: States | None = None,  # so that `attrs.evolve` keeps them
    ) -> None:
        comments = (comments,) if isinstance(comments, str) else tuple(comments)
        for text in ("" if name is None else name, "" if author is None else author, *comments):
            if not isinstance(text, str):
                raise TypeError(f"name, author and comments must be text, not {text!r:.60}")
        generation = integer(generation, "generation", minimum=0)
        contents: Contents = geometry.require_cells(cells)
        rule = Rule.parse(rule)
        if _states:
            contents = States({cell: _states.get(cell, 1) for cell in contents})
            check_states(contents, rule)
        self._fill(contents, rule, generation, name, author, comments)
        self._check_on_grid()

    @classmethod
    def from_states(cls, states: Mapping[Cell, int], rule: Rule | str) -> Pattern:
        """From a mapping of `(x, y)` cells to their states. Any in state 0 are left out."""
        return cls(rule=rule)._moved(require_states(states))

    def _fill(
        self,
        cells: Contents,
        rule: Rule,
        generation: int,
        name: str | None,
        author: str | None,
        comments: tuple[str, ...],
    ) -> None:
        # Written out, since a loop would add much to the time of a small pattern's step.
        if type(cells) is frozenset:
            _set_cells(self, cells)
            _set_states(self, None)
        else:
            _set_cells(self, frozenset(cells))
            _set_states(self, cells if max(cast(States, cells).values(), default=1) > 1 else None)
        _set_rule(self, rule)
        _set_generation(self, generation)
        _set_name(self, name)
        _set_author(self, author)
        _set_comments(self, comments)

    def _contents(self) -> Contents:
        return self._states or contents_under(self.rule, self.cells)

    def _check_on_grid(self) -> None:
        if self.rule.grid.bounded:
            self.rule.grid.check_holds(self.bounds)

    def _with(self, cells: Contents, generations: int = 0, rule: Rule | None = None) -> Pattern:
        """A Pattern with these labels and other cells, which must suit the rule and its grid."""
        relative, generation = object.__new__(Pattern), self.generation + generations
        relative._fill(cells, rule or self.rule, generation, self.name, self.author, self.comments)
        return relative

    def _moved(self, cells: Contents, rule: Rule | None = None) -> Pattern:
        """As `_with`, for cells that may lie off the grid or have states that the rule lacks."""
        moved = self._with(cells, rule=rule)
        moved._check_on_grid()
        if isinstance(cells, States):
            check_states(cells, moved.rule)
        return moved

    def __eq__(self, other: Any) -> bool:
        if other.__class__ is not self.__class__:
            return NotImplemented
        return bool(
            (self._states or self.cells) == (other._states or other.cells)
            and (self.rule is other.rule or self.rule == other.rule)
            and not ((self.generation - other.generation) % 2 and self.rule.flashes)
        )

    def __hash__(self) -> int:
        return hash((self._states or self.cells, self.rule))

    def __getstate__(self) -> tuple[object, ...]:
        fields = self.cells, self.rule, self.generation, self.name, self.author, self.comments
        return (_PICKLE_VERSION, *fields, *([dict(self._states)] if self._states else []))

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        values = after_version(state, _PICKLE_VERSION, "Pattern")
        if len(values) == len(attrs.fields(Pattern)):  # the states come last, if there are any
            values[0] = States(values.pop())
        self._fill(*values)

    # Facts

    @property
    def population(self) -> int:
        """The number of live cells."""
        return len(self.cells)

    @property
    def bounds(self) -> Box | None:
        """The smallest Box around the live cells, or None if there are none."""
        return geometry.bounds_of(self.cells)

    @property
    def states(self) -> Mapping[Cell, int]:
        """A read-only mapping from each of `cells` to its state, which is 1 in a two-state rule."""
        return read_only(self._states or self.cells)

    @property
    def background(self) -> int:
        """0, or 1 while a B0 rule's background is alive. `cells` are those that differ from it."""
        return self.rule.background_at(self.generation)

    def __len__(self) -> int:
        return len(self.cells)

    def __contains__(self, cell: object) -> bool:
        if isinstance(cell, Pattern):
            raise TypeError(
                "`in` looks for one (x, y) cell, not a Pattern; `part <= whole` tests cells where "
                "they lie, and find(whole, part) looks for copies anywhere"
            )
        return cell in self.cells

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells)

    def __repr__(self) -> str:
        name = f" {self.name[:40]!r}" if self.name else ""
        cells = "1 cell" if len(self) == 1 else f"{len(self):,} cells"
        return f"<Pattern{name}: {cells}, {self.rule}, generation {brief(self.generation)}>"

    def __str__(self) -> str:
        from sparselife.views.glyphs import sketch

        return sketch(self._contents(), self.rule)

    def _portrait(self) -> Portrait:
        from sparselife.views.notebook import portrait_of

        return portrait_of(document_of(self))

    def _repr_html_(self) -> str:
        return self._portrait().html()

    def _repr_svg_(self) -> str:
        return self._portrait().svg()

    # Time

    def step(self) -> Pattern:
        """The next generation."""
        cells: Contents
        if self.rule.has_table:
            cells = step(self.cells, self.rule)
        else:
            cells = step_any(self._contents(), self.rule, self.generation)
        check_pattern_size(len(cells))
        return self._with(cells, 1)

    def advance(self, n: int, *, engine: str = "auto") -> Pattern:
        """The pattern `n` generations on. The choice of engine never changes the result."""
        from sparselife.engines import AUTO, create_engine, small_run

        n = integer(n, "the number of generations", minimum=0)
        # Making a Document and an engine would take longer than a small run does.
        if engine == AUTO and (cells := small_run(self.cells, self.rule, n)) is not None:
            return self._with(cells, n)
        running = create_engine(document_of(self), engine)
        running.run(n)
        return self._with(running.contents(), n)

    def rewind(self, n: int) -> Pattern:
        """The pattern `n` generations earlier, with each periodic object in it run backwards.

        It raises unless the result advances to exactly this pattern. `generation` stops at 0.
        """
        from sparselife.objects.rewinding import rewound

        n = integer(n, "the number of generations", minimum=0)
        return pattern_of(rewound(document_of(self), n))

    def envelope(self, n: int) -> Pattern:
        """Every cell that is alive in any of generations 0 to `n`, counted from this one.

        Like `rewind`, `components` and `orientations`, it leaves marks out, as `live` does.
        """
        from sparselife.objects.envelope import envelope

        n = integer(n, "the number of generations", minimum=0)
        return self._with(envelope(document_of(self), n), rule=self.rule.base)

    def generations(self) -> Iterator[Pattern]:
        """This pattern and then each later generation, lazily and without end."""
        pattern = self
        while True:
            yield pattern
            pattern = pattern.step()

    # Algebra

    def _combine(self, other: Pattern, operation: Callable[[Cells, Cells], Cells]) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        rule = rule_of_both(self, other, "combine")
        if rule.states == 2:
            return self._with(operation(self.cells, other.cells))
        marked = rule.transitions.marked
        laid = marked.family.laid if marked and operation is operator.or_ else None
        left, right = (side._states or contents_under(rule, side.cells) for side in (self, other))
        return self._with(geometry.combined(left, right, operation, laid), rule=rule)

    def __or__(self, other: Pattern) -> Pattern:
        return self._combine(other, operator.or_)

    def __and__(self, other: Pattern) -> Pattern:
        return self._combine(other, operator.and_)

    def __sub__(self, other: Pattern) -> Pattern:
        return self._combine(other, operator.sub)

    def __xor__(self, other: Pattern) -> Pattern:
        return self._combine(other, operator.xor)

    def __le__(self, other: Pattern) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        rule_of_both(self, other, "compare")
        if self.rule.states == 2:
            return self.cells <= other.live().cells
        return self.states.items() <= other.states.items()

    def __ge__(self, other: Pattern) -> bool:
        return other.__le__(self) if isinstance(other, Pattern) else NotImplemented

    def components(self) -> list[Pattern]:
        """The groups of cells near enough to interact now, in place, by their corners' (y, x)."""
        bare = self._unmarked().with_labels(generation=self.generation)
        groups = sorted(interacting_groups(bare.cells, bare.rule), key=geometry.reading_order)
        whole = bare._contents()
        return [bare._with(geometry.kept(whole, group)) for group in groups]

    def translate(self, dx: int, dy: int) -> Pattern:
        """Move every cell `dx` to the right and `dy` down."""
        return self._moved(
            geometry.translated(self._contents(), integer(dx, "dx"), integer(dy, "dy"))
        )

    def rotate(self, quarter_turns: int = 1) -> Pattern:
        """Turn clockwise on screen about the origin: one turn takes (x, y) to (-y, x)."""
        rotation = geometry.ROTATIONS[integer(quarter_turns, "quarter_turns") % 4]
        return self._moved(geometry.transformed(self._contents(), rotation))

    def flip_x(self) -> Pattern:
        """Negate x."""
        return self._moved(geometry.transformed(self._contents(), geometry.FLIP_X))

    def flip_y(self) -> Pattern:
        """Negate y."""
        return self._moved(geometry.transformed(self._contents(), geometry.FLIP_Y))

    def transpose(self) -> Pattern:
        """Swap x and y."""
        return self._moved(geometry.transformed(self._contents(), geometry.TRANSPOSE))

    def crop(self, box: BoxLike) -> Pattern:
        """Keep the cells inside a Box, where they are."""
        return self._with(geometry.cropped(self._contents(), geometry.require_box(box)))

    def normalize(self) -> Pattern:
        """Move the top-left corner of the bounds to (0, 0)."""
        return self._moved(geometry.normalized(self._contents()))

    def center(self) -> Pattern:
        """Centre the bounds as a bounded grid is: the corner is (-(width // 2), -(height // 2))."""
        x, y, width, height = self.bounds or Box(0, 0, 0, 0)
        return self.translate(-x - width // 2, -y - height // 2)

    def orientations(self) -> list[Pattern]:
        """The distinct images under the rule's symmetries, normalized, the unturned one first."""
        bare = self._unmarked()
        images = (bare.rule.cornered(bare._contents(), turn)[0] for turn in bare.rule.symmetries)
        return [bare._moved(cells) for cells in dict.fromkeys(images)]

    def live(self) -> Pattern:
        """The live cells alone, under the base rule of a History, Super or Investigator rule.

        Marks and walls are dropped. Under any other rule, this is the pattern itself.
        """
        return pattern_of(live(document_of(self))) if self.rule.base else self

    def _unmarked(self) -> Pattern:
        return pattern_of(unmarked(document_of(self))) if self.rule.base else self

    def with_rule(self, rule: Rule | str) -> Pattern:
        """The same cells under another rule, which must have all of their states."""
        rule = Rule.parse(rule)
        if self.rule.base and rule.states == 2 and self._states:
            raise RuleError(
                f"the pattern has marks or walls of {self.rule}, which {rule} lacks; live() gives "
                "its live cells alone"
            )
        return self._moved(self._contents(), rule)

    def with_labels(
        self,
        *,
        name: str | None = None,
        author: str | None = None,
        comments: Iterable[str] = (),
        generation: int = 0,
    ) -> Pattern:
        """The same cells with just these labels. Any that is left out is cleared.

        Where the background flashes, an odd generation must stay odd, and is cleared to 1.
        """
        empty = Pattern(
            (), self.rule, generation=generation, name=name, author=author, comments=comments
        )
        if empty.background == self.background:
            return empty._with(self._contents())
        if generation:
            raise RuleError(
                f"under {self.rule} the background flashes, so generation "
                f"{brief(self.generation)} cannot be relabelled {brief(generation)}"
            )
        return empty._with(self.cells, 1)

    # Matrices

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[Any]], rule: Rule | str = LIFE) -> Pattern:
        """Read `rows[y][x]`, starting at (0, 0) or at a bounded grid's top-left cell.

        The rows hold the rule's states, such as 0 and 1, or they are strings in two marks, such as
        `".O."`. With more states, a string may be digits or RLE's letters: `"0120"` or `".AB."`.
        Under B0 too, 1 is alive. All around the rows is background.
        """
        from sparselife.cells.drawn import read_rows_or_drawing

        empty = cls(rule=rule)
        grid = empty.rule.grid
        cells, width, height = read_rows_or_drawing(rows, grid.corner, empty.rule.states)
        frame = Box(*grid.corner, width, height)
        if empty.background:
            cells = matrices.dead_cells(cells, frame)
        fits = grid.holds(frame)  # if the rows overhang the grid, the live cells are checked
        return empty._with(cells) if fits else empty._moved(cells)

    def to_rows(self, box: BoxLike | None = None) -> list[list[int]]:
        """Lists of states over `box`; by default the whole grid if finite, else the bounds.

        Under B0 too, 1 is alive.
        """
        return matrices.to_rows(self._contents(), self._frame(box), self.background)

    def to_array(self, box: BoxLike | None = None) -> NDArray[uint8]:
        """Like `to_rows`, as a NumPy array of `uint8`."""
        return matrices.to_array(self._contents(), self._frame(box), self.background)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return matrices.for_numpy(self, dtype, copy)

    def _frame(self, box: BoxLike | None) -> Box:
        if box is not None:
            return geometry.require_box(box)
        return self.rule.grid.box or self.bounds or Box(0, 0, 0, 0)


# These write to a slot directly, which is the quickest way to fill a frozen class.
_set_cells, _set_rule, _set_generation, _set_name, _set_author, _set_comments, _set_states = (
    getattr(Pattern, field.name).__set__ for field in attrs.fields(Pattern)
)

MultiStatePattern = Pattern  # the name in 0.2.0's pickles of patterns that have states


# The rest of the package works on Documents.


def document_of(pattern: Pattern) -> Document:
    """A Pattern as a Document. TypeError if a user gave something else."""
    labels = Labels(require_pattern(pattern).name, pattern.author, pattern.comments)
    return Document(pattern._states or pattern.cells, pattern.rule, pattern.generation, labels)


def pattern_of(document: Document) -> Pattern:
    """A Document as a Pattern, or LimitError. Its cells must already lie on the rule's grid."""
    pattern, labels = object.__new__(Pattern), document.labels
    cells, rule, generation = document.contents, document.rule, document.generation
    pattern._fill(cells, rule, generation, labels.name, labels.author, labels.comments)
    return pattern


def require_pattern(value: object) -> Pattern:
    if not isinstance(value, Pattern):
        raise TypeError(
            f"expected a Pattern, not {value!r:.60}; load(), named() and a Universe's pattern() "
            "each give one"
        )
    return value


def after_version(state: tuple[Any, ...], known: int, name: str) -> list[Any]:
    """The rest of a pickled state, which starts with the version of its format."""
    version, *values = state
    if version != known:
        raise FormatError(
            f"this {name} was pickled in version {version!r:.20} of the format, and this "
            f"sparselife reads version {known}; upgrade sparselife"
        )
    return values

"""Population against time: a table as CSV, or a chart through Matplotlib."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO

from sparselife.support.limits import brief

CHART_FORMATS = ("png", "svg", "pdf")

_INCHES = (8, 4.5)
_DOTS_PER_INCH = 150
_LINE, _INK, _FAINT = "#0e7490", "#334155", "#e2e8f0"
_PLAIN_DIGITS = 9  # longer numbers are charted in units of a power of ten
_MOST_MARKED_POINTS = 60


def csv_lines(generations: Iterable[int], populations: Iterable[int]) -> Iterator[str]:
    yield "generation,population\n"
    for generation, population in zip(generations, populations, strict=True):
        yield f"{generation},{population}\n"


def chart(generations: Sequence[int], populations: Sequence[int], title: str, kind: str) -> bytes:
    """A file in one of CHART_FORMATS. No pyplot, so no window and no global state."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    times, time_label = _axis(generations, "generation", origin=_origin(generations))
    sizes, size_label = _axis(populations, "population")
    file = BytesIO()
    # A name is text: never mathematics or TeX, whatever the user's Matplotlib settings say.
    settings = rc_context({"text.usetex": False, "text.parse_math": False, "svg.fonttype": "none"})
    with settings, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=_INCHES, dpi=_DOTS_PER_INCH, layout="constrained")
        axes = figure.subplots()
        marker = "o" if len(times) <= _MOST_MARKED_POINTS else ""
        axes.plot(times, sizes, color=_LINE, linewidth=1.2, marker=marker, ms=3, clip_on=False)
        axes.set_title(title, loc="left", color=_INK, fontweight="bold", pad=12)
        axes.set_xlabel(time_label, color=_INK)
        axes.set_ylabel(size_label, color=_INK)
        axes.set_xlim(times[0], max(times[-1], times[0] + 1))
        axes.set_ylim(0, max(*sizes, 1) * 1.05)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=True))
            axis.set_major_formatter("{x:,.0f}")
        axes.grid(color=_FAINT)
        axes.tick_params(length=0, pad=6, labelcolor=_INK)
        axes.spines[:].set_color(_FAINT)
        figure.savefig(file, format=kind)
    return file.getvalue()


def _origin(generations: Sequence[int]) -> int:
    """Count from the first generation if it is so late that the ticks would look alike."""
    first, span = generations[0], generations[-1] - generations[0]
    return first if first >= 10**_PLAIN_DIGITS and first > 100 * span else 0


def _axis(values: Sequence[int], name: str, origin: int = 0) -> tuple[list[float], str]:
    """Values of any size as floats, with a label that says what was done to them."""
    if origin:
        name = f"{name}s after {brief(origin)}"
    largest, exponent = max(values) - origin, 0
    if largest >= 10**_PLAIN_DIGITS:
        while largest >= 10 ** (exponent + 4):
            exponent += 3
        name = f"{name}, in units of 10^{exponent}"
    unit = 10**exponent
    return [(value - origin) / unit for value in values], name

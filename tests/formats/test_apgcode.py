import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparselife as sl
from sparselife.formats.apgcode import encode


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ([], "0"),
        ([(5, 5), (6, 5), (5, 6), (6, 6)], "33"),
        ([(0, 0), (2, 0), (5, 0), (9, 0), (14, 4)], "101w1x1y0g"),
        ([(0, 0), (40, 0), (81, 0)], "1yz1yz01"),
        ([(1, 0), (0, 10)], "01zz1"),
        ([(0, 0), (10**30, 0)], None),
        ([(0, 0), (0, 10**30)], None),
        ([(x, 0) for x in range(10_001)], None),
    ],
)
def test_encode(cells, code):
    assert encode(cells) == code


@given(st.frozensets(st.tuples(st.integers(-99, 99), st.integers(-20, 20))))
def test_round_trip(cells):
    assert sl.loads(f"xs{len(cells)}_{encode(cells)}") == sl.Pattern(cells).normalize()

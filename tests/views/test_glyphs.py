import sparselife as sl


def test_str_is_the_cells_over_their_bounds():
    assert str(sl.Pattern([(-5, 7), (-3, 7), (-4, 9)])) == "O.O\n...\n.O."


def test_str_of_nothing_says_so():
    assert str(sl.Pattern()) == "(no live cells)"


def test_str_scales_down_and_says_so():
    *picture, note = str(sl.Pattern([(0, 0), (10**400, 10**400)])).splitlines()
    assert "scaled down" in note
    assert len(picture) <= 100
    assert picture[0][0] == picture[-1][-1] == "O"
    assert "".join(picture).count("O") == 2

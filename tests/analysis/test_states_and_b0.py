"""Analysis under rules that have more than two states, or B0."""

from fractions import Fraction

import attrs
import pytest

import sparselife as sl
from tests.analysis.cases import FOLDER, GLIDER


def drawn(rows, rule, generation=0):
    pattern = sl.Pattern.from_rows(rows.split("/"), rule)
    return sl.Pattern(pattern, rule, generation=generation) if generation else pattern


def in_red(pattern):
    return sl.Pattern.from_states(dict.fromkeys(pattern, 2), RED_LIFE)


def clock(period):
    wire = "C" * (period // 2 - 3)
    return drawn(f".BA{wire}/C..{'.' * len(wire)}C/.CC{wire}", "Wireworld")


def row_of(patterns):
    whole = patterns[0]
    for number, pattern in enumerate(patterns[1:], 1):
        whole |= pattern.translate(0, 10 * number)
    return whole


RED_LIFE = sl.Rule.load(FOLDER / "RedLife.rule")
SHIP = drawn("BA/BA", "/2/3")
FLASHING = "B026/S1"
FLASHING_SHIP = drawn("O/.O.O", FLASHING)
# Day & Night, with every odd generation inverted.
STROBING = "B01245/S0125"
STROBING_BLOCK = drawn("OO/OO", STROBING)
UNKNOWN = sl.Fate(sl.Kind.UNKNOWN)


class TestIdentify:
    def test_a_ship_with_states(self):
        found = sl.identify(SHIP)
        assert found == sl.Identity(
            sl.Kind.SPACESHIP, 1, (1, 0), "c orthogonal", "xq1_03_3", heat=6.0
        )
        assert (found.symmetry, found.mod, found.min_rule, found.rotor) == ("D2_+2", 1, None, None)

    def test_a_clock_changes_only_its_states(self):
        spare = drawn("CC", "Wireworld").translate(0, 9)
        found = sl.identify(clock(10) | spare)
        assert found == sl.Identity(sl.Kind.OSCILLATOR, 10, (0, 0), heat=3.0)
        assert (found.stator, found.rotor) == (spare, sl.Pattern(clock(10).cells, "Wireworld"))
        assert (found.volatility, sl.identify(clock(10)).mod) == (10 / 12, 5)
        assert sl.identify(spare).kind == "still life"
        assert sl.identify(drawn("BACCC", "Wireworld")).kind == "unknown"

    @pytest.mark.parametrize("name", ["pulsar", "lwss", "gosper-glider-gun", "blinker-puffer"])
    def test_life_in_another_state_has_its_facts_but_not_its_names(self, name):
        life, red = (sl.identify(p, limit=60) for p in (sl.named(name), in_red(sl.named(name))))
        assert red == attrs.evolve(life, name=None, apgcode=None)
        assert (red.mod, red.symmetry, red.volatility) == (life.mod, life.symmetry, life.volatility)

    def test_a_gun_whose_stream_will_hit_something_is_not_one(self):
        doomed = sl.named("gosper-glider-gun") | sl.named("block").translate(74, 60)
        assert sl.identify(doomed, limit=30).kind == "unknown"
        assert sl.identify(in_red(doomed), limit=30).kind == "unknown"

    @pytest.mark.parametrize("generation", [0, 1])
    def test_the_background_must_come_back_too(self, generation):
        block = STROBING_BLOCK.advance(generation)
        found = sl.identify(block)
        assert found == sl.Identity(sl.Kind.OSCILLATOR, 2, (0, 0), heat=0.0)
        assert (found.stator, found.mod, found.max_rule) == (block, 2, None)
        ship = sl.identify(FLASHING_SHIP.advance(generation))
        assert (ship.period, ship.displacement) == (4, (-2, 2))

    def test_the_rules_of_an_object_on_a_live_background_keep_it_alive(self):
        hole = GLIDER.with_rule("AntiLife")
        found = sl.identify(hole)
        assert (found.apgcode, found.name) == ("xq4_153", None)
        # Life's range, B3aijn/S2ae3jnr to B2ikn34-r5-n678/S0234-k5678, inverted and with B0 kept.
        assert found.min_rule == sl.Rule.parse("B04k7/S3n4n6ace78")
        assert found.max_rule == sl.Rule.parse("B012345-jnr6-ae78/S012345-aijn678")
        for rule in (found.min_rule, found.max_rule):
            assert hole.with_rule(rule).advance(4) == hole.translate(1, 1).with_rule(rule)


class TestFate:
    @pytest.mark.parametrize(
        ("pattern", "kind", "start", "period"),
        [
            (drawn("A", "/2/3"), "empty", 2, None),
            (SHIP | drawn("A", "/2/3").translate(0, 9), "spaceship", 2, 1),
            (drawn(".AA/B/AA/.A", "/2/3"), "ash", 2, None),
            (drawn("BACCC", "Wireworld"), "still life", 5, 1),
            (clock(6) | drawn("BACCC", "Wireworld").translate(0, 9), "oscillator", 5, 6),
            (row_of([clock(n) for n in (10, 14, 22)]), "oscillator", 0, 770),
            (SHIP.with_rule("/2/3:T12,12"), "oscillator", 0, 12),
            (drawn("O", STROBING, 1), "empty", 1, None),
            (drawn("OO..O/OO", STROBING, 1), "oscillator", 1, 2),
            (drawn("OO..O/OO", STROBING + ":T8,8"), "oscillator", 1, 2),
            (FLASHING_SHIP.step(), "spaceship", 0, 4),
            (FLASHING_SHIP | FLASHING_SHIP.rotate(2).translate(40, -40), "ash", 0, None),
        ],
    )
    def test_bounded_fates(self, pattern, kind, start, period):
        fate = sl.fate(pattern)
        assert (fate.kind, fate.start, fate.period, fate.checked_to) == (kind, start, period, None)
        if kind == "oscillator":
            repeats = [p == p.advance(period) for p in map(pattern.advance, range(start + 1))]
            assert repeats == [False] * start + [True]
        if start:
            assert sl.fate(pattern, limit=start - 1) == UNKNOWN

    def test_separate_clocks_need_not_be_run_until_they_agree(self):
        fate = sl.fate(row_of([clock(n) for n in (14, 22, 26, 34)]), limit=100)
        assert (fate.kind, fate.period) == ("oscillator", 2 * 7 * 11 * 13 * 17)

    def test_chaos_is_unknown(self):
        assert sl.fate(sl.soup(32, 32, seed=8, rule="/2/3")) == UNKNOWN

    def test_a_large_circuit_is_given_up(self, monkeypatch):
        monkeypatch.setattr("sparselife.objects.budget.CIRCUIT_CELLS", 1_000)
        monkeypatch.setattr("sparselife.objects.budget.LARGEST_ASH_WITH_STATES", 50)
        assert sl.fate(clock(100)) == UNKNOWN

    @pytest.mark.parametrize("distance", [9, 9_000])
    def test_a_circuit_is_identified_up_to_the_limit(self, distance):
        circuit = clock(48) | drawn("CC", "Wireworld").translate(0, distance)
        assert sl.identify(circuit, limit=48).period == sl.fate(circuit).period == 48
        assert {sl.identify(circuit, limit=limit).kind for limit in (35, 47)} == {"unknown"}

    def test_a_wire_too_long_to_follow_alone_still_repeats(self):
        wire = drawn("C" * 600, "Wireworld").translate(0, 9)
        assert sl.identify(wire | clock(70)).period == sl.fate(wire | clock(70)).period == 70

    @pytest.mark.parametrize("generation", [0, 1])
    def test_a_distant_collision_ends_as_a_near_one_does(self, generation):
        ship, gap = FLASHING_SHIP.translate(-1, 6), 40_000
        pairs = [
            [ship | ship.rotate(2).translate(-38 - far, 40 + far) for far in (0, gap)],
            [SHIP | SHIP.flip_x().translate(21 + 2 * far, 0) for far in (0, gap)],
        ]
        for pair in pairs:
            near, distant = (sl.fate(pattern.advance(generation)) for pattern in pair)
            assert (near.kind, near.start > 0) == ("ash", True)
            assert distant == attrs.evolve(near, start=near.start + gap)

    @pytest.mark.parametrize("name", ["gosper-glider-gun", "blinker-puffer", "spacefiller"])
    def test_life_in_another_state_grows_alike(self, name):
        life = sl.fate(sl.named(name))
        assert sl.fate(in_red(sl.named(name))) == attrs.evolve(life, emits=None)

    @pytest.mark.parametrize(
        ("pattern", "kind", "period", "growth"),
        [
            (drawn("..A/.BABA/A...BA/.B..BA", "/2/3"), "rake", 8, Fraction(7, 4)),
            (drawn("O", "W4"), "linear growth", 1, 1),
            (drawn("O/.O.O/..OO/O.O/...O", FLASHING), "rake", 16, 1),
            (drawn("O/.O.O/..OO/O.O/...O", FLASHING).step(), "rake", 16, 1),
        ],
    )
    def test_growth(self, pattern, kind, period, growth):
        fate = sl.fate(pattern)
        assert (fate.kind, fate.period, fate.growth) == (kind, period, growth)
        assert fate.emits == ({"xq1_8izw2441_49xgzw122": 1} if pattern.rule.states > 2 else None)
        assert fate.checked_to >= 2**40
        counts = sl.populations(pattern.advance(fate.start), 2 * period)
        assert sum(counts[period : 2 * period]) - sum(counts[:period]) == growth * period**2


class TestFind:
    def test_states_must_match_in_any_phase_and_orientation(self):
        copy = clock(6).advance(2).rotate().translate(20, 0)
        dead = sl.Pattern.from_states(dict.fromkeys(clock(6), 3), "Wireworld")
        assert sl.find(dead | copy, clock(6)) == [copy]
        assert sl.find(dead | copy, dead) == [dead]

    def test_margins_count_cells_in_any_state(self):
        electron = drawn("BA", "Wireworld")
        counts = [len(sl.find(clock(10), electron, margin=margin)) for margin in (0, 1)]
        assert counts == [1, 0]
        assert sl.find(SHIP | drawn("B", "/2/3").translate(3, 0), SHIP, margin=2) == []

    @pytest.mark.parametrize("ours", [0, 1])
    @pytest.mark.parametrize("theirs", [0, 1])
    def test_only_phases_on_the_same_background_match(self, ours, theirs):
        copy, target = FLASHING_SHIP.advance(2 + ours).flip_x(), FLASHING_SHIP.advance(theirs)
        assert sl.find(copy, target) == [copy]
        assert (
            sl.find(sl.Pattern(copy.cells, FLASHING, generation=copy.generation + 1), target) == []
        )
        moved = sl.replace(copy, target, target.translate(-2, 2))
        assert moved == copy.advance(4)

    def test_replace_lays_new_states_over_the_old(self):
        spare = drawn("CC", "Wireworld").translate(0, 9)
        whole = clock(6).step() | spare
        new = clock(10) | drawn("A", "Wireworld").translate(0, 9)
        swapped = sl.replace(clock(6) | spare, clock(6), new)
        assert swapped == new | spare
        assert sl.replace(whole, clock(6), sl.Pattern(rule="Wireworld")) == spare

    def test_old_and_new_share_a_background(self):
        odd = STROBING_BLOCK.step()
        assert not sl.replace(odd, odd, sl.Pattern(rule=STROBING))
        with pytest.raises(sl.RuleError, match="both odd"):
            sl.replace(odd, odd, STROBING_BLOCK)


@pytest.mark.parametrize(("rule", "cause"), [("WireWorld", "has 4 states"), (FLASHING, "flashes")])
@pytest.mark.parametrize(
    ("feature", "call"),
    [
        ("a census", sl.settle),
        ("predecessor", sl.predecessor),
        ("rewind", lambda pattern: pattern.rewind(0)),
        ("soup search", lambda pattern: sl.soup_search(0, seed="", rule=pattern.rule)),
    ],
)
def test_what_needs_one_table_says_so(feature, call, rule, cause):
    with pytest.raises(sl.RuleError, match=f"{feature}.* needs .*{cause}"):
        call(sl.Pattern(rule=rule))


def test_a_steady_live_background_is_analysed_as_its_inverse(tmp_path):
    hole, path = GLIDER.with_rule("AntiLife"), tmp_path / "haul.json"
    assert sl.predecessor(hole).step() == hole == hole.rewind(5).advance(5)
    assert sl.settle(hole).objects == [hole]
    sl.soup_search(1, seed="b0", rule="AntiLife", checkpoint=path)
    resumed = sl.soup_search(2, seed="b0", rule="AntiLife", checkpoint=path)
    assert resumed == sl.soup_search(2, seed="b0")
    with pytest.raises(sl.FormatError, match="B0123478/S01234678"):
        sl.soup_search(2, seed="b0", checkpoint=path)

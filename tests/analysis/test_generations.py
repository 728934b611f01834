"""Apgcodes, censuses and soup searches under Generations. lifelib gives the same codes."""

import pytest

import sparselife as sl

BRAIN, STAR_WARS = "/2/3", "345/2/4"
CODES = [
    (BRAIN, "BA$BA!", "xq1_03_3"),
    (STAR_WARS, "C.ABC.A$BCAB.AB2A$3.C2AB2A$C4.A.A!", "xq4_w304e1e6_b207106_2w3w6"),
    (STAR_WARS, "CBA$CBA!", "xq1_11_66_22"),
    (STAR_WARS, ".A$3A$.A!", "xs5_272"),
]


@pytest.mark.parametrize(("rule", "runs", "code"), CODES)
def test_a_code_names_every_phase_and_orientation_and_reads_back(rule, runs, code):
    pattern = sl.loads(f"x = 0, y = 0, rule = {rule}\n{runs}")
    assert {sl.identify(image).apgcode for image in pattern.step().orientations()} == {code}
    assert sl.find(sl.loads(f"#R {rule}\n{code}"), pattern)
    labelled = pattern.with_labels(comments=[f"apgcode: {code}"])
    assert code in sl.dumps(labelled.step().rotate())
    assert code not in sl.dumps(labelled | pattern.translate(20, 0))


@pytest.mark.parametrize("rule", ["23/3/3", "3458/37/7", "235/3/12", "34/24/3H"])
def test_the_objects_of_a_census_evolve_alone_and_make_up_the_pattern(rule):
    settled = 0
    for seed in range(12):
        soup = sl.soup(12, 12, seed=seed, rule=rule)
        try:
            ash = sl.settle(soup, limit=300)
        except sl.LimitError:
            continue
        settled += 1
        whole = sl.Pattern(rule=rule)
        for each in ash.objects:
            assert sl.identify(each).apgcode == each.name
            whole |= each.advance(7)
        assert whole == soup.advance(ash.lifespan + 7)
    assert settled


def test_ships_that_fly_together_are_counted_apart():
    ship = sl.Pattern.from_rows(["BA", "BA"], BRAIN)
    assert sl.settle(ship | ship.translate(0, 4)).census == {"xq1_03_3": 2}
    assert sl.settle(ship | ship.translate(-3, 0)).census == {"xq1_03_3": 2}


def test_each_object_of_a_haul_repeats_alone():
    haul = sl.soup_search(20, seed="a", rule=STAR_WARS)
    objects = [sl.loads(f"#R {STAR_WARS}\n{code}") for code in haul.census]
    assert len(objects) > 10
    assert [sl.identify(each).apgcode for each in objects] == list(haul.census)


def test_a_search_agrees_with_settle_and_resumes(tmp_path):
    path, rule = tmp_path / "haul.json", "3458/37/7"
    sl.soup_search(4, seed="g", rule=rule, checkpoint=path)
    haul = sl.soup_search(10, seed="g", rule=rule, checkpoint=path)
    censuses = [sl.settle(sl.soup(16, 16, seed=f"g{n}", rule=rule)).census for n in range(10)]
    assert haul.census == {
        code: sum(c.get(code, 0) for c in censuses) for code in set().union(*censuses)
    }
    assert haul.census

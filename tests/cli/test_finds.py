"""What `sparselife search` says of symmetries, long lives, rare objects and growth."""

import json
import shlex
import shutil

import pytest

import sparselife as sl
from sparselife.analysis.haul import Search, Tally
from sparselife.cli import finds, main
from tests.analysis.cases import FOLDER

MOVE = "B368/S245"  # its soups often leave a puffer
PUFFER = "puffer of period 170, 13c/170 orthogonal, gaining 4/85 cells a generation"


@pytest.fixture
def search(capsys):
    def run(*arguments):
        assert main(["search", "--workers", "1", *map(str, arguments)]) == 0
        return capsys.readouterr()

    return run


def rows_of(text):
    return [line.split(maxsplit=1) for line in text.splitlines()]


def test_a_symmetry_is_reported_kept_and_passed_on(search, capsys, tmp_path):
    path = tmp_path / "haul.json"
    search(2, "--seed", "s", "--symmetry", "d4_+1", "-o", path)
    (out, _), haul = search(4, "-o", path), sl.soup_search(4, seed="s", symmetry="D4_+1")
    assert out.splitlines()[0].endswith("symmetry D4_+1")
    assert out.splitlines()[2].startswith("count ")
    longest = out.partition("longest-lived soup\n")[2].partition("\n\n")[0]
    assert rows_of(longest) == [[str(lifespan), seed] for seed, lifespan in haul.longest]
    stored = json.loads(path.read_text())
    assert (stored["symmetry"], list(map(tuple, stored["longest"]))) == ("D4_+1", haul.longest)
    assert main(["census", *shlex.split(out.partition("sparselife play")[2]), "--json"]) == 0
    rebuilt = sl.soup(16, 16, seed=[*haul.samples.values()][-1][0], symmetry="D4_+1")
    assert json.loads(capsys.readouterr().out)["census"] == sl.settle(rebuilt).census


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("search --symmetry C3", "unknown symmetry 'C3'"),
        ("search --symmetry D8_1 --rule B2/S34H", "lacks the symmetry D8_1"),
        ("show soup:s --symmetry D8_1 --rule B2/S34H", "lacks the symmetry D8_1"),
        ("show glider --symmetry D8_1", "only to soup:SEED"),
    ],
)
def test_a_wrong_symmetry_is_refused(capsys, command, cause):
    assert main(command.split()) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("count", [12, 14])
def test_the_report_says_what_an_old_checkpoint_cannot_supply(search, tmp_path, count):
    path = shutil.copy(FOLDER / "checkpoint-v1.json", tmp_path)
    out, err = search(count, "-o", path)
    assert "holds no lifespans for its first 12 soups" in out
    assert ("longest-lived soup\n" in out, err) == (False, "")
    assert json.loads(search(count, "-o", path, "--json").out)["longest_from"] == 12


def test_a_rare_oscillator_is_pointed_out_once_and_beside_the_json(search, tmp_path):
    arguments = (60, "--seed", "g", "--symmetry", "D2_+2", "--json", "-o", tmp_path / "haul.json")
    out, err = search(*arguments)
    assert json.loads(out)["samples"]["xp15_4r4z4r4"] == ["g54"]
    news = "soup g54 has a rare oscillator of period 15: pentadecathlon, xp15_4r4z4r4"
    assert err == f"sparselife: {news}\n"
    assert search(65, *arguments[1:]).err == ""


def news_of(capsys, rule, soup, codes):
    finds.Finds(Search("s", sl.Rule.parse(rule), "C1"), Tally()).announce(
        Tally.of_soups([(soup, codes)])
    )
    return capsys.readouterr().err.splitlines()


def test_under_another_rule_rare_means_absent_from_the_first_thousand_soups(capsys):
    assert news_of(capsys, MOVE, "s999", ["xp2_ff"]) == []
    assert news_of(capsys, MOVE, "s1000", ["xs4_252", "ov_q7"]) == [
        "sparselife: soup s1000 has a rare spaceship of period 7: ov_q7"
    ]


def test_oscillators_of_one_period_do_not_flood_the_terminal(capsys):
    codes = [f"xp2_{number}" for number in range(100, 130)]
    news = news_of(capsys, "Life", "s0", [*codes, "xp3_1", "xq2_1"])
    assert [line.split()[-1] for line in news] == [*codes[:20], "end", "xp3_1", "xq2_1"]


def test_the_fate_of_a_soup_that_grew_is_named_also_after_resuming(search, tmp_path):
    arguments = (45, "--seed", "g", "--rule", MOVE, "-o", tmp_path / "haul.json")
    first, again = search(*arguments), search(*arguments)
    assert first.err == f"sparselife: soup g43 grew: {PUFFER}\n{again.err}"
    assert ["g43", PUFFER] in rows_of(first.out)
    assert again.out == first.out


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        (sl.named("infinite-growth"), "1/9 cells a generation (block-laying switch engine)"),
        (sl.loads("5bobo$4bo$5bo2bo$7b3o10$2o$2o!"), "(glider-producing switch engine)"),
        (sl.named("r-pentomino"), "ash from generation 1103"),
        (sl.named("spacefiller"), "quadratic growth"),
    ],
)
def test_fates_in_words(monkeypatch, pattern, words):
    monkeypatch.setattr(finds, "soup_of", lambda *_: pattern)
    follower = finds.Finds(Search("s", pattern.rule, "C1"), Tally())
    assert follower.fates(Tally.of_soups([("s0", None)]))["s0"].endswith(words)


def test_an_explosive_rule_gets_few_fates_and_the_report_says_so(search, monkeypatch):
    monkeypatch.setattr(finds, "_UNKNOWN_WEIGHT", 10**9)
    out, err = search(3, "--seed", "s", "--rule", "B2/S")
    assert "Fate unknown: s0\n" in out
    assert "of 2 were not worked out. For the first: sparselife identify soup:s1 --rule B2/S" in out
    assert err == ""


def test_a_slow_fate_is_given_up(monkeypatch):
    monkeypatch.setattr(finds, "soup_of", lambda _, seed: sl.named(seed))
    quick = finds.Finds(Search("", sl.Rule.parse("Life"), "C1"), Tally())
    assert quick.fates(Tally.of_soups([("block", None)])) == {
        "block": "still life from generation 0"
    }
    monkeypatch.setattr(finds, "_FATE_SECONDS", 1e-6)
    monkeypatch.setattr(finds, "_FATE_SHARE", 1)
    slow = finds.Finds(Search("", sl.Rule.parse("Life"), "C1"), Tally())
    assert slow.fates(Tally.of_soups([("fredkin-replicator", None)])) == {}

import pytest

import sparselife as sl
from sparselife.cli import main
from sparselife.sources import catalogue
from sparselife.sources.common_objects import COMMON_OBJECTS

# The head of Catagolue's B3/S23 census of C1 soups, without its two puffers.
COMMONEST = """
xs4_33 xp2_7 xs6_696 xq4_153 xs7_2596 xs5_253 xs6_356 xs4_252 xs8_6996 xs7_25ac xp2_7e
xs12_g8o653z11 xp2_318c xs6_25a4 xs14_g88m952z121 xs8_69ic xs7_178c xq4_6frc xs8_25ak8 xs6_39c
xp3_co9nas0san9oczgoldlo0oldlogz1047210127401 xs14_69bqic xq4_27dee6 xs8_35ac xs9_31ego xs8_3pm
xs10_g8o652z01 xs6_bd xs14_g88b96z123 xs16_g88m996z1221 xs9_178ko xs11_g8o652z11 xs9_4aar
xs10_35ako xq4_27deee6 xs9_25ako xs8_178k8 xs12_raar xs18_rhe0ehr xs8_312ko xs16_j1u0696z11
xs14_6970796 xs15_354cgc453 xs10_32qr xs14_j1u066z11 xs16_69egmiczx1 xs10_178kk8 xs17_2ege1ege2
xs10_69ar xs7_3lo xs14_69bo8a6 xp15_4r4z4r4 xs14_39e0e93 xs9_178kc xs14_6is079c xs11_g0s453z11
xs20_3lkkl3z32w23 xs12_330f96 xs11_ggm952z1 xs10_358gkc xs14_69e0eic xp2_2a54 xs12_330fho
xs10_g0s252z11 xs10_0drz32 xs14_39e0eic xs12_178c453 xs12_178br xs15_j1u06a4z11 xs12_3hu066
xs8_31248c xs10_3215ac xs9_312453 xs13_g88m96z121 xs15_259e0eic xs10_3542ac xs9_25a84c xs14_39e0e96
xs8_32qk xs11_69lic xs9_g0g853z11 xs11_178jd xs13_4a960ui xs11_178kic xs16_69bob96 xs10_1784ko
xs15_3lkm96z01 xs18_69is0si96 xs14_g8o0e96z121 xs16_259e0e952 xs13_69e0mq xs12_256o8a6 xs12_2egm93
xs12_6960ui xs11_2530f9 xs10_ggka52z1 xs15_3lk453z121 xs14_6960uic xs12_o4q552z01 xs13_0g8o653z121
"""


def test_the_hundred_commonest_objects_have_a_name_each():
    names = {catalogue.common_name(code, sl.Rule.parse("B3/S23")) for code in COMMONEST.split()}
    assert len(names - {None}) == 100


@pytest.mark.parametrize(("code", "name"), COMMON_OBJECTS.items())
def test_a_name_gives_one_object_that_has_its_code(code, name):
    pattern = sl.named(name.upper())
    identity = sl.identify(pattern)
    assert (pattern.name, identity.name, identity.apgcode) == (name, name, code)
    assert sl.settle(pattern).census == {code: 1}


@pytest.mark.parametrize(("name", "meant"), [("canoo", "canoe"), ("snorkel", "snorkel loop")])
def test_a_near_miss_gets_a_suggestion(name, meant):
    with pytest.raises(sl.SparseLifeError, match=f"did you mean .*'{meant}'"):
        sl.named(name)


def test_a_name_holds_only_where_the_object_works_the_same():
    assert sl.identify(sl.named("canoe").with_rule("HighLife")).name == "canoe"
    assert catalogue.common_name("xs8_312ko", sl.Rule.parse("B3/S3")) is None


def test_the_command_takes_a_name_but_not_for_a_path(capsys):
    assert main(["identify", "Dead spark coil"]) == 0
    assert "xs18_rhe0ehr" in capsys.readouterr().out
    assert main(["identify", "./canoe"]) == 1

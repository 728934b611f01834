import json

import sparselife as sl
from sparselife.cli import main


def test_each_name_is_shown_with_its_line(capsys):
    assert main(["list"]) == 0
    rows = [line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines()]
    assert rows == [[name, sl.named(name).comments[0]] for name in sl.names()]


def test_json(capsys):
    assert main(["list", "--json"]) == 0
    entries = {entry["name"]: entry for entry in json.loads(capsys.readouterr().out)}
    assert list(entries) == sl.names()
    assert entries["lwss"] == {
        "name": "lwss",
        "title": "lightweight spaceship",
        "author": "John Conway",
        "description": sl.named("lwss").comments[0],
        "rule": "B3/S23",
        "apgcode": "xq4_6frc",
    }

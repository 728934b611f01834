"""@TREE: a decision tree, one node a line, each after its children. It asks the centre last."""

import re

from sparselife.rules.files.section import Section
from sparselife.rules.trees import ORDER, Nodes, Tree
from sparselife.support.limits import MAX_RULE_LINES, MAX_STATES

_RANGES = {"num_states": (2, MAX_STATES), "num_neighbors": (4, 8), "num_nodes": (1, MAX_RULE_LINES)}
_PARAMETER = re.compile(rf"({'|'.join(_RANGES)})\s*+=\s*+(.*)")


def read_tree(section: Section) -> Tree:
    nodes = Nodes(section.spend_branches)
    stated: dict[str, int] = {}
    # For each depth, what a line may refer to there, by its number as written.
    defined: list[dict[str, int]] = []
    count = depth = root = 0
    for text in section:
        if not count and (parameter := _PARAMETER.fullmatch(text)):
            name, value = parameter.groups()
            stated[name] = section.number(value, name, *_RANGES[name])
            if stated.get("num_neighbors", 4) not in (4, 8):
                raise section.error(f"num_neighbors must be 4 or 8, not {value}")
            continue
        states, neighbours, _ = _parameters(stated, section)
        if not defined:
            defined = [{str(state): state for state in range(states)}]
            defined += [{} for _ in range(neighbours + 1)]
        first, *words = text.split()
        depth = section.number(first, "a node's depth", 1, neighbours + 1)
        if len(words) != states:
            raise section.error(f"a node has a depth and {states} branches, not {len(words)}")
        try:
            root = nodes[tuple(map(defined[depth - 1].__getitem__, words))]
        except KeyError as error:
            wanted = f"earlier node of depth {depth - 1}" if depth > 1 else "state of this rule"
            raise section.error(f"{error.args[0][:40]!r} is no {wanted}") from None
        defined[depth][str(count)] = root
        count += 1
    states, neighbours, expected = _parameters(stated, section)
    if count != expected:
        raise section.error(f"num_nodes is {expected}, but the tree has {count} nodes")
    if depth != neighbours + 1:
        raise section.error(f"the last node is the root, so its depth must be {neighbours + 1}")
    centre_first = nodes[nodes.answers(root, neighbours)]
    return nodes.tree(centre_first, [ORDER[0], *ORDER[-neighbours:]], states)


def _parameters(stated: dict[str, int], section: Section) -> list[int]:
    if missing := [f"'{name}='" for name in _RANGES if name not in stated]:
        raise section.error(f"the tree must state {' and '.join(missing)} before its nodes")
    return [stated[name] for name in _RANGES]

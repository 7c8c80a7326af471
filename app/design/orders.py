"""The orders in which a group meets its blocks."""

from math import lcm

from wordlikeness.design.blocks import Block
from wordlikeness.design.definition import StudyDefinition


def count_orders(definition: StudyDefinition) -> int:
    """The same for all groups: one that has fewer different orders goes through them again."""
    groups = definition.groups or [""]
    return lcm(*(len(balanced_orders(len(_runs(definition, group)))) for group in groups))


def order_blocks(definition: StudyDefinition, group: str, order: int) -> list[Block]:
    """The counterbalanced blocks change places with one another, and the rest stay."""
    runs = _runs(definition, group)
    orders = balanced_orders(len(runs))
    moved = {run[0].name: runs[n] for run, n in zip(runs, orders[order % len(orders)], strict=True)}
    moving = {block.name for run in runs for block in run}
    ordered = []
    for block in definition.blocks:
        if block.name in moving:
            ordered += moved.get(block.name, [])
        elif block.is_for(group):
            ordered.append(block)
    return ordered


def balanced_orders(size: int) -> list[list[int]]:
    """A Williams square: each comes equally often in each place, and straight after each other."""
    if size < 2:
        return [list(range(size))]
    steps = [(k + 1) // 2 if k % 2 else -(k // 2) for k in range(size)]
    rows = [[(start + step) % size for step in steps] for start in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 else rows


def _runs(definition: StudyDefinition, group: str) -> list[list[Block]]:
    runs = ([definition.block_named(name) for name in run] for run in definition.counterbalance)
    return [own for run in runs if (own := [block for block in run if block.is_for(group)])]

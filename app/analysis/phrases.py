"""Numbers and lists as the sentences of the results give them."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def join_with_and(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def format_figure(value: float, places: int = 2) -> str:
    """With a true minus sign, and none on a zero."""
    return f"{value:z,.{places}f}".replace("-", "−")


def describe_p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"

"""Money. Everywhere but in what people type and read, it is a whole number of cents or pence."""

import re

from wordlikeness.models.errors import UserError

SYMBOLS = {"GBP": "£", "USD": "$"}


def read_money(text: str) -> int:
    """Pounds or dollars as typed, with a point or a comma: `1.50`, `1,5`, `£2`."""
    found = re.fullmatch(r"[£$]? *([0-9]{0,5})(?:[.,]([0-9]{1,2}))? *[£$]?", text.strip())
    cents = int(found[1] or 0) * 100 + int((found[2] or "").ljust(2, "0")) if found else 0
    if not cents:
        raise UserError("Give an amount in pounds or dollars, such as 1.50.")
    return cents


def write_units(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"


def show_money(cents: int, currency: str) -> str:
    return f"{SYMBOLS.get(currency, currency + ' ')}{cents / 100:,.2f}"

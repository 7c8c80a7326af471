"""Prolific's export of a study's submissions."""

from wordlikeness.readers.table import read_table


def read_statuses(data: bytes, name: str) -> dict[str, str]:
    """Each participant's status. Someone who returned and then took part again has the latter."""
    table = read_table(data, name, {"id": ("Participant id",), "status": ("Status",)})
    statuses: dict[str, str] = {}
    for person, status in zip(table.cells("Participant id"), table.cells("Status"), strict=True):
        if person and statuses.get(person, "RETURNED") == "RETURNED":
            statuses[person] = status.upper().replace("_", " ")[:40]
    return statuses

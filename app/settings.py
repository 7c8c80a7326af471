"""Where things are: the data folder, the database, and the files that ship with the code."""

import os
from dataclasses import dataclass
from pathlib import Path

from wordlikeness.models.errors import UserError


@dataclass(frozen=True)
class Settings:
    data_folder: Path
    database_url: str = ""  # empty: SQLite in the data folder
    proxies: int = 0  # how many reverse proxies' X-Forwarded headers to believe

    @classmethod
    def from_environment(cls) -> "Settings":
        proxies = os.environ.get("WORDLIKENESS_PROXIES") or "0"
        if not proxies.isdecimal():
            raise UserError("WORDLIKENESS_PROXIES must be the number of proxies, such as 1.")
        folder = os.environ.get("WORDLIKENESS_DATA") or "~/wordlikeness-data"
        return cls(
            Path(folder).expanduser().resolve(), os.environ.get("DATABASE_URL", ""), int(proxies)
        )


def shipped_folder(name: str) -> Path:
    """`templates`, `static` or `migrations`: inside the package in a wheel, else beside it."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name

"""Where things are: the data folder, the database, and the files that ship with the code."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from wordlikeness.models.errors import UserError

# Hosting platforms that wipe the disk at a restart, by a variable that each of them sets.
PLATFORM_VARIABLES = ("DYNO", "RENDER", "RAILWAY_PROJECT_ID", "FLY_APP_NAME", "K_SERVICE")
PUBLIC_URL = re.compile(r"https?://[^\s/?#@]+(/[^\s?#]*)?")


@dataclass(frozen=True)
class Settings:
    data_folder: Path
    database_url: str = ""  # empty: SQLite in the data folder
    proxies: int = 0  # how many reverse proxies' X-Forwarded headers to believe
    public_url: str = ""  # where participants find the server; empty: where the researcher does
    temporary_disk: bool = False

    @classmethod
    def from_environment(cls) -> "Settings":
        proxies = os.environ.get("WORDLIKENESS_PROXIES") or ("1" if is_on_platform() else "0")
        if not proxies.isdecimal():
            raise UserError("WORDLIKENESS_PROXIES must be the number of proxies, such as 1.")
        url = os.environ.get("WORDLIKENESS_URL", "").strip().rstrip("/")
        if url and not PUBLIC_URL.fullmatch(url):
            raise UserError("WORDLIKENESS_URL must be an address such as https://lab.example.org.")
        disk = os.environ.get("WORDLIKENESS_DISK") or ("temporary" if is_on_platform() else "kept")
        if disk not in ("kept", "temporary"):
            raise UserError("WORDLIKENESS_DISK must be kept or temporary.")
        folder = os.environ.get("WORDLIKENESS_DATA") or "~/wordlikeness-data"
        return cls(
            data_folder=Path(folder).expanduser().resolve(),
            database_url=os.environ.get("DATABASE_URL", ""),
            proxies=int(proxies),
            public_url=url,
            temporary_disk=disk == "temporary",
        )

    def require_lasting_disk(self) -> None:
        """Refuse to serve from a database that the next restart would wipe."""
        if self.temporary_disk and not self.database_url.startswith("postgres"):
            raise UserError(
                "This disk is wiped when the app restarts or is deployed again, and every answer "
                "would go with it. Set DATABASE_URL to a PostgreSQL database. Or mount a volume "
                f"at {self.data_folder}, and say so with WORDLIKENESS_DISK=kept."
            )


def is_on_platform() -> bool:
    return any(os.environ.get(name) for name in PLATFORM_VARIABLES)


def default_host() -> str:
    """Loopback, except on a platform, whose router comes from outside."""
    return "0.0.0.0" if is_on_platform() else "127.0.0.1"


def cache_folder() -> Path:
    """For what can be computed again. Commands use it too, which may have no data folder."""
    return Path(os.environ.get("WORDLIKENESS_CACHE") or "~/.cache/wordlikeness").expanduser()


def wants_pretraining() -> bool:
    """Whether the server trains the bundled models in the background."""
    return os.environ.get("WORDLIKENESS_PRETRAIN", "").lower() not in ("0", "no", "off", "false")


def shipped_folder(name: str) -> Path:
    """A folder such as `templates` or `docs`: inside the package in a wheel, else beside it."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name

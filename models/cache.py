"""Trained models in a folder, so that none is trained twice. Losing an entry only costs time.

An entry is gzipped JSON, whose checksum shows any damage. It appears whole, by a rename, and two
processes that train the same model write the same thing, so there is no lock to wait for.

Its key is the lexicon, the chart, the settings, and the models' version and source. It never holds
a pickle. When the folder is full, the longest unused go.
"""

import gzip
import hashlib
import inspect
import json
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from wordlikeness.models import __version__
from wordlikeness.models.base import StorableModel
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.records import pack_arrays, unpack_arrays

MOST_BYTES = 200_000_000


@dataclass(frozen=True)
class ModelCache:
    folder: Path
    most_bytes: int = MOST_BYTES

    def restore(self, key: str, model: StorableModel, language: Language) -> bool:
        """Whether the entry was there and sound, so that `model` is now trained."""
        path = self._path(key)
        try:
            entry = json.loads(gzip.decompress(path.read_bytes()))
            if entry["key"] != key:
                return False
            model.restore(language, unpack_arrays(entry["record"]))
        except Exception:  # whatever is wrong with it, training again mends it
            return False
        with suppress(OSError):
            path.touch()  # the longest unused go first
        return True

    def store(self, key: str, model: StorableModel) -> None:
        entry = json.dumps({"key": key, "record": pack_arrays(model.record())})
        data = gzip.compress(entry.encode(), compresslevel=1)
        if len(data) > self.most_bytes:
            return
        draft = self.folder / f"{secrets.token_hex(8)}.part"
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(data)
                draft.replace(self._path(key))
            finally:
                draft.unlink(missing_ok=True)
            self._trim()

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.json.gz"

    def _trim(self) -> None:
        """A draft that a killed process left behind grows old, and goes like the rest."""
        files = []
        for path in (*self.folder.glob("*.json.gz"), *self.folder.glob("*.part")):
            with suppress(OSError):  # another process may be trimming too
                status = path.stat()
                files.append((status.st_mtime_ns, status.st_size, path))
        total = 0
        for _, size, path in sorted(files, reverse=True):
            total += size
            if total > self.most_bytes:
                with suppress(OSError):
                    path.unlink()


def cache_key(
    model: StorableModel, language: Language, settings: Mapping[str, Any], package: str = ""
) -> str:
    """All that the fit depends on. `settings` are as given, and `package` is a plug-in's."""
    chart = language.chart
    described = [
        [__version__, np.__version__, package, _fingerprint_code(type(model))],
        [type(model).__qualname__, model.syllabified, model.variants, dict(settings)],
        [language.lexicon.fingerprint, sorted(language.own_segments), sorted(language.vowels)],
        # A record's arrays follow the chart's order, which its fingerprint ignores.
        chart and [chart.fingerprint, chart.features, chart.segments],
    ]
    return hashlib.sha256(json.dumps(described, sort_keys=True, default=repr).encode()).hexdigest()


@cache
def _fingerprint_code(family: type) -> str:
    """A checkout changes between versions, and must not be answered by the code before."""
    digest = hashlib.sha256()
    with suppress(OSError, TypeError):  # a plug-in may have no source
        for path in (*sorted(Path(__file__).parent.rglob("*.py")), Path(inspect.getfile(family))):
            digest.update(path.read_bytes())
    return digest.hexdigest()

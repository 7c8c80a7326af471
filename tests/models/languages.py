"""Toy languages, and the reference data read without the app's readers."""

import csv
from functools import cache

from tests.needs import SHARED_DATA
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Entry, Lexicon

# Its natural classes: {a,b,p}, {b,p}, {a,b}, {a}, {b}, {p}.
TINY_CHART = FeatureChart(["syllabic", "voice"], {"p": "--", "b": "-+", "a": "++"})
CHART = FeatureChart(
    ["syllabic", "sonorant", "voice", "labial", "high", "stress"],
    {
        "p": "---+00",
        "b": "--++00",
        "t": "----00",
        "l": "-++-00",
        "m": "-+++00",
        "a": "+++0--",
        "i": "+++0+-",
        "á": "+++0-+",
    },
    "toy chart",
)


def lexicon(*lines):
    """Each line is a word of one-letter segments, or (word, count), or (word, count, frequency)."""
    rows = [(line,) if isinstance(line, str) else line for line in lines]
    return Lexicon((Entry(word, tuple(word), *rest) for word, *rest in rows), "toy lexicon")


def language(*lines, chart=CHART):
    return Language(lexicon(*lines), chart)


def rows(name, delimiter=","):
    with (SHARED_DATA / name).open(encoding="utf-8", newline="") as file:
        return [row for row in csv.reader(file, delimiter=delimiter) if row]


def records(name):
    header, *body = rows(name)
    return [dict(zip(header, row, strict=True)) for row in body]


def shared_chart(name):
    header, *body = rows(name, "\t")
    return FeatureChart(header[1:], {row[0]: row[1:] for row in body})


@cache
def shared_english(kind):
    body = rows(f"english/lexicon_{kind}.tsv", "\t")[1:]
    entries = (Entry(word, tuple(said.split()), 1, float(n)) for word, said, n in body)
    return Language(Lexicon(entries), shared_chart("english/features.tsv"))

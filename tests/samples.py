"""A toy language, as the files that a researcher would bring."""

import io
import random
from itertools import product

import xlsxwriter

CHART = """,syllabic,sonorant,voice,labial,nasal,high
p,-,-,-,+,-,0
b,-,-,+,+,-,0
t,-,-,-,-,-,0
ɡ,-,-,+,-,-,+
m,-,+,+,+,+,0
l,-,+,+,-,-,0
a,+,+,+,0,0,-
i,+,+,+,0,0,+
"""
_PARTS = product(
    ["p", "b", "t", "ɡ", "m", "l", "p l", "b l"], "ai", ["", "m", "t a", "l i", "m p a"]
)
WORDS = [" ".join(filter(None, parts)) for parts in _PARTS]
LEXICON = "word,transcription,frequency\n" + "".join(
    f"{word.replace(' ', '')},{word},{1 + number % 7}\n" for number, word in enumerate(WORDS)
)
ONSETS = {"pl": "attested", "bl": "attested", "tl": "marginal", "ɡl": "marginal"}
ONSETS |= {"lp": "unattested", "mt": "unattested", "pt": "unattested", "ml": "unattested"}
ITEMS = "item,transcription,onset,tail,attestedness\n" + "".join(
    f"{onset}{tail},{' '.join(onset + tail)},{onset},{tail},{kind}\n"
    for onset, kind in ONSETS.items()
    for tail in ("ata", "iba", "ami")
)
NAMES = [line.split(",")[0] for line in ITEMS.splitlines()[1:]]


def ratings(people=8):
    """Simulated: later items are rated lower."""
    rng = random.Random(1)
    return [
        (f"s{person}", name, round(7 - place / 5 + person % 2 + rng.gauss(0, 1)))
        for person in range(people)
        for place, name in enumerate(NAMES)
    ]


def workbook(rows):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "d-mmm"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return buffer.getvalue()

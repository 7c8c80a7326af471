"""Which columns of an uploaded file could identify a participant. In doubt, a column is private."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from wordlikeness.readers.numbers import is_missing, is_number

# What a column describes: it has one value for each item, or for each participant, or neither.
Level = Literal["item", "participant", "trial"]

_PRIVATE_CONTENT = {
    "e-mail addresses": re.compile(r"[\w.+-]@[\w-]+\.[a-zA-Z]{2}"),
    "network addresses": re.compile(
        r"(?<![\d.-])\d{1,3}(\.\d{1,3}){3}(?![\d.-])|^([\da-f]{0,4}:){3,7}[\da-f]{1,4}$", re.I
    ),
    "clock times": re.compile(
        r"\d{4}[-/]\d\d?[-/]\d\d?|\b\d\d?[./]\d\d?[./](19|20)\d\d\b|\b\d\d?/\d\d?/\d\d\b"
        r"|\b\d\d?:\d\d\b|^[12]\d{9}(\d{3})?(\.\d+)?$"
    ),
    "IDs": re.compile(
        r"(?<![\w.])(?=\d*[a-f])[\da-f]{20,}|\b[\da-f]{8}(-[\da-f]{4}){3}|\bR_\w{12,}"
        r"|\bA(?=[A-Z]*\d)[A-Z\d]{11,20}\b|[?&]\w+=",
        re.ASCII,
    ),
}
_PRIVATE_HEADINGS = {
    "contact details or places": "email mail phone telephone address street postcode zip zipcode "
    "postal ip ipaddress latitude longitude lat lon lng",
    "recruiters' IDs": "prolific pid mturk worker workerid assignment assignmentid hit hitid sona "
    "token md5 uuid",
    "details of the browser": "agent useragent url referrer",
    "clock times": "date timestamp datetime birthday birthdate dob",
    "free text": "comment comments feedback remark remarks note notes",
}
# These say who someone is only where they go with a person: an item has a name and an ID too.
_NAMING_HEADINGS = {
    "id", "name", "names", "firstname", "lastname", "surname", "username", "initials",
    "participant", "subject", "subj", "code", "rater", "raters", "recipient", "reference",
    "signature", "contact", "student", "city", "town", "location", "submission",
}  # fmt: skip
_BACKGROUND_HEADINGS = {
    "dialect", "variety", "accent", "language", "languages", "lang", "l1", "l2", "native", "gender",
    "sex", "age", "group", "list", "condition", "version", "order", "education", "handedness",
    "proficiency", "region", "country", "status",
}  # fmt: skip
_ITEM_MEASURES = {
    "sonority", "son", "frequency", "freq", "count", "n", "length", "syllables", "syllable",
    "segments", "phonemes", "letters", "neighbours", "neighbors", "neighbourhood", "neighborhood",
    "density", "nd", "set", "list", "block", "batch", "group", "item", "condition", "class", "type",
    "onset", "coda", "tail", "stress", "attested", "attestedness", "score", "rating", "ratings",
    "mean", "median", "sd", "se", "z", "likert", "rank", "order", "prob", "probability", "logprob",
    "bigram", "trigram", "maxent", "harmony", "violations", "rt", "latency", "duration", "number",
    "id", "index", "real",
}  # fmt: skip
_RATER_WORDS = {"rater", "participant", "subj", "judge", "informant"}
_FULL_NAME = re.compile(r"[^\W\d_]+([ ,.-]+[^\W\d_]+)+\.?")
_POINT_OF_A_SCALE = re.compile(r"-?\d+(\.[05])?|\D*")
_MOST_CATEGORIES = 20


def guess_private(heading: str, cells: Sequence[str], level: Level) -> str:
    """What a column seems to hold that must not be published, or "".

    `cells` has one cell for each item, participant or trial, as `level` says.
    """
    values = {cell for cell in cells if not is_missing(cell)}
    for what, pattern in _PRIVATE_CONTENT.items():
        if pattern.search(heading) or pattern.search(heading.upper()):
            return "a heading that names someone"
        if any(pattern.search(value[:2000]) for value in values):
            return what
    words = _split_heading(heading)
    for what, headings in _PRIVATE_HEADINGS.items():
        if words & set(headings.split()):
            return what
    if level == "item":
        if _has_remarks(cells):
            return "free text"
        return "a heading that names someone" if words & _RATER_WORDS else ""
    if words & _NAMING_HEADINGS and not words & {"item", "trial", "list", "condition", "group"}:
        return "names or IDs"
    texts = {value for value in values if not is_number(value)}
    if level == "trial":
        return "free text" if _is_free_text(texts, cells) else ""
    is_time = words & {"duration", "seconds", "time", "rt"}
    if not is_time and any(re.fullmatch(r"\+?[\d ()-]{5,}", value) for value in values):
        return "names or IDs"
    if words & _BACKGROUND_HEADINGS:
        return "free text" if any(len(text.split()) > 5 for text in texts) else ""
    if _is_free_text(texts, cells):
        return "free text"
    is_unique = len(texts) > 1 and len(texts) >= 0.8 * sum(cell in texts for cell in cells)
    is_plain_word = len(texts) < 3 and all(text.isalpha() and text.islower() for text in texts)
    return "a different text for each person" if is_unique and not is_plain_word else ""


def guess_rater_columns(columns: Mapping[str, Sequence[str]]) -> list[str]:
    """In a table of items' scores, the columns of single people's ratings, headed by their names.

    No list holds every name, so these are the numbers that no known heading explains.
    """
    values = {
        heading: {cell for cell in cells if not is_missing(cell)}
        for heading, cells in columns.items()
        if _could_name_a_rater(heading)
    }
    numeric = [h for h, given in values.items() if 2 * sum(map(is_number, given)) > len(given)]
    like_names = [heading for heading in values if _FULL_NAME.fullmatch(heading)]
    # Judgements in words, such as yes and no: several names have the same few answers.
    vocabularies = Counter(frozenset(values[heading]) for heading in like_names)
    raters = {h for h in like_names if h in numeric or vocabularies[frozenset(values[h])] > 1}
    if len(numeric) > 2:
        raters.update(numeric)
    raters.update(h for h in numeric if all(map(_POINT_OF_A_SCALE.fullmatch, values[h])))
    return [heading for heading in values if heading in raters]


def _could_name_a_rater(heading: str) -> bool:
    """`Maria` and `rating_maria` could. `mean rating` and `log frequency` could not."""
    words = _split_heading(heading)
    if words & {"rating", "score"}:
        return bool(words - _ITEM_MEASURES - {"raw", "human", "average", "avg"})
    return not words & _ITEM_MEASURES


def _has_remarks(cells: Sequence[str]) -> bool:
    """Sentences beside a few of the items. The researcher's own texts stand beside them all."""
    filled = [cell for cell in cells if cell]
    return 2 * len(filled) < len(cells) and any(len(cell.split()) > 2 for cell in filled)


def _is_free_text(texts: Collection[str], cells: Sequence[str]) -> bool:
    """Categories are few and come again and again. What people type does not."""
    if len(cells) > 1 and len(set(cells)) == 1:
        return False
    prose = [text for text in texts if re.search(r"[^\W\d]", text) and text[0] not in "[{"]
    repeats = sum(cell in texts for cell in cells) / max(len(texts), 1)
    has_sentences = any(len(text.split()) > 2 for text in prose)
    is_sparse = 2 * sum(map(bool, cells)) < len(cells)
    return (
        repeats < 3
        and bool(prose)
        and (has_sentences or is_sparse or len(prose) > _MOST_CATEGORIES)
    )


def _split_heading(heading: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold()
    return set(re.findall(r"l[12]\b|md5|[^\W\d_]+", spaced))

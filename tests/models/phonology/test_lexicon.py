import math

import pytest

from tests.models.languages import lexicon
from wordlikeness.models.errors import UserError


def test_repeated_lines_are_counts():
    repeated = lexicon("pa", "ba", "pa", ("ta", 0))
    assert [(e.word, e.count) for e in repeated.entries] == [("ba", 1), ("pa", 2)]
    assert repeated.fingerprint == lexicon(("pa", 2.0), "ba").fingerprint


def test_counts_and_frequencies_are_different_content():
    kinds = [("pa",), ("pa", 2), ("pa", 1, 2), ("pa", 1, 3), ("ba",)]
    assert len({lexicon(kind).fingerprint for kind in kinds}) == len(kinds)
    assert lexicon(("pa", 1, 2)).fingerprint == lexicon(("pa", 1, 2.0)).fingerprint


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "no words"),
        ([""], "0 segments"),
        (["a" * 201], "201 segments"),
        ([("pa", -1)], "count of pa"),
        ([("pa", 1.5)], "count of pa"),
        ([("pa", math.nan)], "count of pa"),
        ([("pa", 1, math.nan)], "frequency of pa"),
        ([("pa", 1, -2)], "frequency of pa"),
        ([("pa", 1, 2), "ba"], "no frequency, such as ba"),
    ],
)
def test_bad_lexicons(lines, message):
    with pytest.raises(UserError, match=message):
        lexicon(*lines)

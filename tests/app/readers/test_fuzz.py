"""Whatever a parser is given, it gives a result or a user's error."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.app.readers.test_responses import PCIBEX
from tests.samples import CHART, ITEMS, LEXICON, workbook
from wordlikeness.design.definition import Item
from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner.learning import parse_constraints
from wordlikeness.models.phonology.english import english
from wordlikeness.readers.chart import read_chart
from wordlikeness.readers.constraints import read_constraints
from wordlikeness.readers.items import items_table, read_items
from wordlikeness.readers.language import read_language
from wordlikeness.readers.prolific import read_submissions
from wordlikeness.readers.responses import read_responses, responses_table
from wordlikeness.readers.segments import words_of
from wordlikeness.readers.words import distinct_items, read_word_list

TOY = read_language((LEXICON.encode(), "l"), (CHART.encode(), "c")).encoding(True)
PIECES = [*',;\t|\n\r" #[]^*+-−0.ˈ/\0\x1c\xa0', "\n\n", "item", "1e999", "1,234", "NA", "²", "Coda"]
READERS = {
    "items": (ITEMS[:150], lambda data: read_items(items_table(data, "f"))),
    "words": (
        "B L IH1 K\nˈblɪk\n",
        lambda data: words_of(distinct_items(read_word_list(data, "f")), english(), {}),
    ),
    "lexicon": (LEXICON[:80], lambda data: read_language((data, "f"))),
    "onsets": ("p l,3\nt,2\n", lambda data: read_language((data, "f"), (CHART.encode(), "c"))),
    "cmudict": ("CAT  K AE1 T\nA(1)  AH0\n", lambda data: read_language((data, "f"))),
    "chart": (CHART[:90], lambda data: read_chart(data, "f")),
    "constraints": (
        "*#[+son,-rhyme][^+voice]\nt []\n",
        lambda data: parse_constraints(read_constraints(data, "f"), TOY),
    ),
    "pcibex": (PCIBEX, lambda data: read_responses(responses_table(data, "f"))),
    "pairs": (
        "participant,left,right,chosen\na,x,y,x\n",
        lambda data: read_responses(responses_table(data, "f"), [Item(name="x"), Item(name="y")]),
    ),
    "prolific": ("Participant id,Status\na,RETURNED\n", lambda data: read_submissions(data, "f")),
    "workbook": (workbook([["item"], ["a"]]), lambda data: read_items(items_table(data, "f"))),
}
edits = st.tuples(
    st.floats(0, 1),
    st.sampled_from([0, 0, 1, 3, 30, 3000]),
    st.one_of(st.sampled_from(PIECES), st.text(max_size=3)).map(str.encode) | st.binary(max_size=1),
)


@pytest.mark.slow
@pytest.mark.parametrize("kind", READERS)
@settings(max_examples=300)
@given(st.lists(edits, min_size=1, max_size=6))
def test_a_damaged_file(kind, changes):
    sample, read = READERS[kind]
    data = sample if isinstance(sample, bytes) else sample.encode()
    for place, removed, inserted in changes:
        at = int(place * len(data))
        data = data[:at] + inserted + data[at + removed :]
    with suppress(UserError):
        assert read(data) is not None


@pytest.mark.parametrize("kind", READERS)
def test_the_undamaged_file_is_read(kind):
    sample, read = READERS[kind]
    whole = sample if isinstance(sample, bytes) else sample.rpartition("\n")[0].encode()
    assert read(whole)

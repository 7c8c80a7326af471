import pytest

from wordlikeness.design.drafts import usual_levels
from wordlikeness.readers.item_columns import guess_item_columns
from wordlikeness.readers.items import read_items
from wordlikeness.readers.table import read_table


@pytest.mark.parametrize(
    ("text", "item", "transcription"),
    [
        ("Zestaw,Warunek,Słowo\n1,typ A,blik\n1,typ B,bnik\n", "Słowo", None),
        ("Sarja,Ehto,Epäsana\n1,gr A,blik\n1,gr B,bnik\n", "Epäsana", None),
        ("item,kind\nblik,a b\nbnik,a b\ntras,a c\nrtas,a c\n", "item", None),
        ("item,onset\nblik,b l\nbnik,b n\n", "item", None),
        ("item,word,say\n1,blik,b l i k\n1,bnik,b n i k\n", "word", "say"),
        ("n,lausuma,muoto\n1,ˈblɪk,blick\n2,ˈbnɪk,bnick\n", "muoto", "lausuma"),
    ],
)
def test_columns_are_known_by_their_cells(text, item, transcription):
    found = guess_item_columns(read_table(text.encode(), "f"))
    assert (found["item"], found.get("transcription")) == (item, transcription)


def test_classes_of_attestedness_in_any_spelling():
    text = "item,Attestedness\na,Attested\nb,Un-attested\nc,attested\n"
    items = read_items(read_table(text.encode(), "f"))
    assert usual_levels(items) == {"attestedness": ("Un-attested", "Attested")}

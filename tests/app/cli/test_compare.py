import io

import pandas as pd
import pytest

from app.cli.compare import print_comparison
from models import registry
from tests.models.languages import records, shared_english
from tests.needs import ROOT, needs_shared

SIX = registry.resolve_names(["bigram", "vl"])


@needs_shared
def test_the_segmental_models_are_near_table_v_in_every_cell(capsys):
    items = pd.DataFrame(records("daland2011/items.csv"))
    words = [tuple(said.split()) for said in items["transcription"]]
    result = registry.predict(shared_english("celex"), words, SIX)
    predictions = items[["item"]].assign(**result.predictions)
    print_comparison(items, items["score"].astype(float), predictions, "attestedness")
    printed = capsys.readouterr()
    assert printed.out.startswith("model,subset,n,r,")
    assert "“onset” (48 here)" in printed.err
    ours = pd.read_csv(io.StringIO(printed.out)).set_index(["model", "subset"])["r"]
    published = pd.read_csv(ROOT / "tests" / "data" / "table_v.csv", index_col="model").loc[SIX]
    assert len(ours) == 24
    assert ours.to_dict() == pytest.approx(published.stack().to_dict(), abs=0.10)

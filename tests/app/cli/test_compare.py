import pytest

from tests.actors import rows_of
from tests.needs import ROOT, SHARED_DATA, needs_shared, on_sqlite
from wordlikeness.models import registry

pytestmark = [needs_shared, on_sqlite]

SIX = registry.resolve_names(["bigram", "vl"])
CELEX = ["--lexicon", SHARED_DATA / "english/lexicon_celex.tsv"]
CELEX += ["--features", SHARED_DATA / "english/features.tsv"]


def correlations(result):
    assert result.exit_code == 0, result.stderr
    assert result.stdout.startswith("model,subset,n,r,")
    return {(row["model"], row["subset"]): float(row["r"]) for row in rows_of(result.stdout)}


def test_the_segmental_models_are_near_table_v_in_every_cell(command):
    items, models = SHARED_DATA / "daland2011/items.csv", ["--model", "bigram", "--model", "vl"]
    result = command("compare", items, "--human", "score", "--by", "attestedness", *models, *CELEX)
    published = {
        (row["model"], subset): float(row[subset])
        for row in rows_of((ROOT / "tests/data/table_v.csv").read_text())
        for subset in ("attested", "marginal", "unattested", "overall")
        if row["model"] in SIX
    }
    assert len(published) == 24
    assert correlations(result) == pytest.approx(published, abs=0.10)
    assert "“onset” (48 here)" in result.stderr and "lexicon_celex.tsv" in result.stderr


def test_the_circulated_file_gives_the_same_overall_figure(command):
    clean, circulated = (
        correlations(
            command("compare", SHARED_DATA / name, "--human", "SCORE", "--model", "bigram:syl")
        )
        for name in ("daland2011/items.csv", "daland2011/scores_as_circulated.csv")
    )
    assert circulated == pytest.approx(clean)


def test_a_column_that_is_not_there_is_named(command):
    result = command("compare", SHARED_DATA / "daland2011/items.csv", "--human", "mean")
    assert result.exit_code == 1 and "no column “mean”" in result.stderr and not result.stdout

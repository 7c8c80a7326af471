import pandas as pd
import pytest

from wordlikeness.analysis.disagreement import disagreement


def test_a_family_counts_once_and_a_tied_model_not_at_all():
    predictions = pd.DataFrame(
        {"item": list("xyz"), "a1": [1, 2, 30], "a2": [-9, 0, 1], "b": [3, 1, 2], "c": [0, 0, 0]}
    )
    table = disagreement(predictions, {"a1": "a", "a2": "a", "b": "b", "c": "c"})
    # Ranks: a gives 0, 0.5, 1 and b gives 1, 0, 0.5.
    assert table["spread"].tolist() == pytest.approx([0.5**0.5, 0.125**0.5, 0.125**0.5])
    assert table.loc[0, ["item", "likes", "dislikes"]].tolist() == ["x", "b", "a"]


def test_a_model_of_only_some_words_has_no_say():
    whole = pd.DataFrame({"item": [*"abcd"], "one": [1, 2, 3, 4], "other": [2, 1, 3, 4]})
    family = {name: name for name in ("one", "other", "part")}
    with_part = disagreement(whole.assign(part=[None, None, 2.0, 1.0]), family)
    pd.testing.assert_frame_equal(with_part, disagreement(whole, family))

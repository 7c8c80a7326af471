import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlikeness.analysis.regression.formula import parse, quoted, written
from wordlikeness.models.errors import UserError


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("a*b*c", "a b c a:b a:c b:c a:b:c"),
        ("b:a + a + a:b", "a b:a"),
        ("(a + b):c + 1", "a:c b:c"),
        ("a*b:c", "a b:c a:b:c"),
        ("`bigram:syl` * pʰ.x", "`bigram:syl` pʰ.x `bigram:syl`:pʰ.x"),
    ],
)
def test_terms_are_rs(text, terms):
    assert [written(term) for term in parse(text).terms] == terms.split()


@pytest.mark.parametrize(
    "text",
    [
        *["", "a +", "a b", "(a", "a)", "`a", "``", "y ~ a", "a - 1", "0 + a", "log(a)", "(1|a)"],
        *["(" * 500 + "a" + ")" * 500, "*".join("abcdefghijklmnopqrst"), "a+" * 2000 + "a"],
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(UserError):
        parse(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("ab1+*:()` ", max_size=12) | st.text())
def test_any_text_is_refused_or_expands_to_an_equal_formula(text):
    terms = ()
    with contextlib.suppress(UserError):
        terms = parse(text).terms
    again = parse(" + ".join(["1", *map(written, terms)])).terms
    assert list(map(set, again)) == list(map(set, terms))


@settings(derandomize=True, deadline=None)
@given(st.text(min_size=1).filter(lambda name: "`" not in name))
def test_any_name_can_be_written(name):
    assert parse(quoted(name)).terms == ((name,),)

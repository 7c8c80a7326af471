import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlikeness.analysis.regression.expressions import quote_name
from wordlikeness.analysis.regression.formula import parse, parse_model, write_bar, write_term
from wordlikeness.models.errors import UserError


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("a*b*c", "a b c a:b a:c b:c a:b:c"),
        ("b:a + a + a:b", "a b:a"),
        ("(a + b):c + 1", "a:c b:c"),
        ("a/b/c", "a a:b a:b:c"),
        ("(a + b + c)^2 - a:b", "a b c a:c b:c"),
        ("b %in% a", "b:a"),
        ("(a + b)/c", "a b a:b:c"),
        ("0 + a:b + a*c", "a c a:b a:c"),
        ("I(x^2) + I(-1000 / x) + log( a )", "I(x^2) I(-1000/x) log(a)"),
        ("a*b:c", "a b:c a:b:c"),
        ("`bigram:syl` * pʰ.x", "`bigram:syl` pʰ.x `bigram:syl`:pʰ.x"),
    ],
)
def test_terms_are_rs(text, terms):
    assert [write_term(term) for term in parse(text).terms] == terms.split()


@pytest.mark.parametrize(
    ("text", "bars"),
    [
        ("(1 + a*b || g)", "(1 | g) (0 + a | g) (0 + b | g) (0 + a:b | g)"),
        ("(1 | s/c/d)", "(1 | d:c:s) (1 | c:s) (1 | s)"),
        ("(a || g/h)", "(1 | h:g) (1 | g) (0 + a | h:g) (0 + a | g)"),
        ("(a - 1 || g) + (a | g:h)", "(0 + a | g) (1 + a | g:h)"),
    ],
)
def test_random_terms_are_those_of_lme4s_findbars(text, bars):
    assert " ".join(map(write_bar, parse_model(f"y ~ x + {text}").bars)) == bars


@pytest.mark.parametrize(
    "text",
    [
        *["", "a +", "a b", "(a", "a)", "`a", "``", "y ~ a", "a * 2", "a^b", "a | b", "(1|a)"],
        *["(" * 500 + "a" + ")" * 500, "*".join("abcdefghijklmnopqrst"), "a+" * 2000 + "a"],
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(UserError):
        parse(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("ab10+-*/^|~,=:()` ", max_size=12) | st.text())
def test_any_text_is_refused_or_expands_to_an_equal_formula(text):
    terms = ()
    with contextlib.suppress(UserError):
        terms = parse(text).terms
    again = parse(" + ".join(["1", *map(write_term, terms)])).terms
    assert list(map(set, again)) == list(map(set, terms))


@settings(derandomize=True, deadline=None)
@given(st.text(min_size=1).filter(lambda name: "`" not in name))
def test_any_name_can_be_written(name):
    assert parse(quote_name(name)).terms == ((name,),)

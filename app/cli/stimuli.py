"""`wordlikeness stimuli`."""

from pathlib import Path
from typing import Any

import click

from wordlikeness.cli.model_options import language_and_words, language_options
from wordlikeness.cli.streams import FILE, print_csv, say

sonority_option = click.option(
    "--sonority",
    default="paper",
    show_default=True,
    help="paper, liquids, fine, or segments in steps, as in 'P T K < M N < L'.",
)


@click.group()
def stimuli() -> None:
    """Audit items against a lexicon, or construct them."""


@stimuli.command()
@click.argument("items_file", metavar="ITEMS", type=FILE)
@sonority_option
@language_options
def audit(items_file: Path, sonority: str, **language_files: Any) -> None:
    """Print each item's neighbours, embedded words, onset count, sonority rise and flags."""
    from wordlikeness.readers.items import read_words
    from wordlikeness.stimuli import audit
    from wordlikeness.stimuli.real_words import real_words_of

    items = read_words(items_file.read_bytes(), items_file.name)
    language, words = language_and_words(items, **language_files)
    findings = audit.audit_items(items, words, language, sonority)
    print_csv(audit.COLUMNS, (finding.row for finding in findings))
    say(real_words_of(language).sources)
    say("\n".join(audit.shortcomings(findings)) or "Nothing is flagged.")


@stimuli.command()
@click.argument("onsets_file", metavar="ONSETS", type=FILE)
@click.argument("tails_file", metavar="TAILS", type=FILE)
@click.option("--each", default=2, show_default=True, help="How many tails each onset gets.")
@click.option("--drop", multiple=True, metavar="ITEM", help="Never choose it. Repeatable.")
@sonority_option
@language_options
def construct(
    onsets_file: Path,
    tails_file: Path,
    each: int,
    drop: tuple[str, ...],
    sonority: str,
    **language_files: Any,
) -> None:
    """Print a balanced set of items, from the spellings and transcriptions of their parts."""
    from wordlikeness.readers.items import items_frame, read_words
    from wordlikeness.stimuli import construct
    from wordlikeness.stimuli.audit import shortcomings
    from wordlikeness.stimuli.real_words import real_words_of

    onsets = read_words(onsets_file.read_bytes(), onsets_file.name, "onset")
    tails = read_words(tails_file.read_bytes(), tails_file.name, "tail")
    language, words = language_and_words([*onsets, *tails], **language_files)
    parts = list(zip([*onsets, *tails], words, strict=True))
    offered = construct.candidates(parts[: len(onsets)], parts[len(onsets) :], language, sonority)
    made = construct.construct(offered, each, drop)
    frame = items_frame([finding.item for finding in made.findings])
    print_csv(frame.columns, frame.itertuples(index=False, name=None))
    say("\n".join([real_words_of(language).sources, made.verdict, *shortcomings(made.findings)]))

"""A lexicon file and a chart file, as one language for the models."""

from collections.abc import Mapping

from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.english import (
    english,
    english_chart,
    english_chart_without_stress,
    english_lexicon,
)
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Lexicon
from wordlikeness.readers.chart import read_chart
from wordlikeness.readers.lexicon import Number, read_entries
from wordlikeness.readers.segments import SegmentMap, UnmappedSegments
from wordlikeness.readers.table import Layout

File = tuple[bytes, str]  # its content and its name
# A chart with more is one of all the world's sounds, and has too many classes for the models.
MOST_SEGMENTS_OF_ONE_LANGUAGE = 250


def read_language(
    lexicon_file: File | None,
    chart_file: File | None = None,
    mapping: SegmentMap | None = None,
    number: Number | None = None,
    *,
    sheet: str | None = None,
    header: int | None = None,
    columns: Mapping[str, str] | None = None,
    chart_sheet: str | None = None,
    strict: bool = True,
) -> Language:
    """Without a lexicon, the bundled English one. The language's `notes` say how it was read.

    `number`, `sheet`, `header` and `columns` are about the lexicon, and are guessed if None.
    Files that were accepted and stored are read again without being `strict`.
    """
    if not (lexicon_file or chart_file):
        return english()
    chart = read_chart(*chart_file, chart_sheet, strict) if chart_file else None
    lexicon, notes = english_lexicon(), list[str]()
    if lexicon_file:
        entries, notes = read_entries(
            *lexicon_file, chart, number, Layout(sheet, header), columns, mapping
        )
        if mapping:
            notes.append(f"Segments mapped: {', '.join(map(' → '.join, mapping.items()))}.")
        lexicon = Lexicon(entries, lexicon_file[1])
    used = set(lexicon.segments)
    if chart is None:
        for bundled in (english_chart(), english_chart_without_stress()):
            if used <= set(bundled.segments) and used & (bundled.marked("syllabic") or set()):
                chart = bundled
                notes.append(f"The lexicon is in ARPABET, so it gets the chart {chart.name}.")
    elif unknown := used - set(chart.segments):
        examples = {s: e.label for e in lexicon.entries for s in e.segments if s in unknown}
        raise UnmappedSegments(examples, chart.segments, f"the chart {chart.name}")
    elif len(chart.segments) > MOST_SEGMENTS_OF_ONE_LANGUAGE:
        notes.append(f"Of the chart's {len(chart.segments):,} segments, the lexicon's are kept.")
        chart = FeatureChart(chart.features, {s: chart.rows[s] for s in sorted(used)}, chart.name)
    language = Language(lexicon, chart, borrowed=chart is english_chart_without_stress())
    language.notes[:0] = notes
    return language

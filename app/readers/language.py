"""A lexicon file and a chart file, as one language for the models."""

from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.english import english, english_chart, english_lexicon
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Lexicon
from wordlikeness.readers.chart import read_chart
from wordlikeness.readers.lexicon import Number, read_entries
from wordlikeness.readers.segments import SegmentMap, UnmappedSegments, mapped

File = tuple[bytes, str]  # its content and its name
# A chart with more is one of all the world's sounds, and has too many classes for the models.
MOST_SEGMENTS_OF_ONE_LANGUAGE = 250


def read_language(
    lexicon_file: File | None,
    chart_file: File | None = None,
    mapping: SegmentMap | None = None,
    number: Number | None = None,
) -> Language:
    """Without a lexicon, the bundled English one. The language's `notes` say how it was read."""
    if not (lexicon_file or chart_file):
        return english()
    chart = read_chart(*chart_file) if chart_file else None
    lexicon, notes = english_lexicon(), list[str]()
    if lexicon_file:
        vowels = chart.marked("syllabic", "syll", "syl") if chart else None
        entries, notes = read_entries(*lexicon_file, vowels, number)
        if mapping:
            entries = [e._replace(segments=mapped(e.segments, mapping)) for e in entries]
            notes.append(f"Segments mapped: {', '.join(map(' → '.join, mapping.items()))}.")
        lexicon = Lexicon(entries, lexicon_file[1])
    used = set(lexicon.segments)
    if chart is None:
        if used <= set(english().segments) and used & english().vowels:
            chart = english_chart()
            notes.append("The lexicon is in ARPABET, so the bundled English chart is used.")
    elif unknown := used - set(chart.segments):
        examples = {s: e.label for e in lexicon.entries for s in e.segments if s in unknown}
        raise UnmappedSegments(examples, chart.segments, f"the chart {chart.name}")
    elif len(chart.segments) > MOST_SEGMENTS_OF_ONE_LANGUAGE:
        notes.append(f"Of the chart's {len(chart.segments):,} segments, the lexicon's are kept.")
        chart = FeatureChart(chart.features, {s: chart.rows[s] for s in sorted(used)}, chart.name)
    language = Language(lexicon, chart)
    language.notes[:0] = notes
    return language

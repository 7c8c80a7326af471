"""A language's name, or a lexicon, an orthography and a chart, as one language for the models."""

from collections.abc import Collection, Mapping

from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology import features
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.english import (
    english,
    english_chart,
    english_chart_without_stress,
    english_lexicon,
)
from wordlikeness.models.phonology.language import MAX_SEGMENTS, Language
from wordlikeness.models.phonology.languages.catalogue import (
    ENGLISH,
    ReadyLanguage,
    find_language,
    wordfreq_version,
)
from wordlikeness.models.phonology.languages.word_lists import load_common_words
from wordlikeness.models.phonology.lexicon import Lexicon
from wordlikeness.models.phonology.orthography import Orthography
from wordlikeness.readers.chart import read_chart
from wordlikeness.readers.lexicon import Entries, Number, read_entries
from wordlikeness.readers.lexicon_segments import clean_words
from wordlikeness.readers.notation import ARPABET_SYMBOLS
from wordlikeness.readers.orthography import read_orthography
from wordlikeness.readers.segments import SegmentMap, UnmappedSegments, map_segments
from wordlikeness.readers.table import Layout
from wordlikeness.settings import cache_folder

File = tuple[bytes, str]  # its content and its name
# A chart with more is one of all the world's sounds, and has too many classes for the models.
MOST_SEGMENTS_OF_ONE_LANGUAGE = 250
MOST_SEGMENTS_NAMED = 20


def read_language(
    lexicon_file: File | None = None,
    chart_file: File | None = None,
    mapping: SegmentMap | None = None,
    number: Number | None = None,
    *,
    language: str | None = None,
    orthography_file: File | None = None,
    sheet: str | None = None,
    header: int | None = None,
    columns: Mapping[str, str] | None = None,
    chart_sheet: str | None = None,
    skip_uncovered: bool = False,
    chart_source: str = "",
    strict: bool = True,
) -> Language:
    """Each file replaces its part of the ready `language`; with neither, it is English.

    The result's `notes` say how it was read. `number`, `sheet`, `header` and `columns` are about
    the lexicon, and are guessed if None. `chart_source` is a sentence for the methods, on where
    the chart came from. Files that were accepted and stored are read again without being `strict`.
    """
    if not (lexicon_file or chart_file or language or orthography_file):
        return english()
    if orthography_file and not (lexicon_file or language):
        raise UserError("An orthography needs a word list to read: give a lexicon too.")
    ready = find_language(language) if language else None
    orthography = read_orthography(*orthography_file) if orthography_file else None
    orthography = orthography or (ready.orthography if ready else None)
    chart = read_chart(*chart_file, chart_sheet, strict) if chart_file else None

    found, name = Entries(list(english_lexicon().entries), []), english_lexicon().name
    if lexicon_file:
        layout, name = Layout(sheet, header), lexicon_file[1]
        found = read_entries(
            *lexicon_file, chart, number, layout, columns, mapping, orthography, skip_uncovered
        )
    elif ready and orthography and ready.code != ENGLISH:
        found, name = _list_common_words(ready, orthography, chart, mapping or {}), ready.name
    lexicon, notes = Lexicon(found.entries, name), found.notes
    if mapping and (lexicon_file or ready):
        notes.append(f"Segments mapped: {', '.join(map(' → '.join, mapping.items()))}.")
    sources = [source for source in (found.source, chart_source) if source]

    if chart:
        chart = _check_chart(chart, lexicon, notes)
    elif chart := _find_bundled_chart(lexicon):
        notes.append(f"The lexicon is in ARPABET, so it gets the chart {chart.name}.")
    else:
        possible = (
            map_segments(orthography.segments, mapping or {})
            if found.source and orthography
            else ()
        )
        if chart := _make_chart(lexicon, possible, notes):
            sources.append(f"The segments' features are those of {features.SOURCE}.")
    made = Language(lexicon, chart, chart is english_chart_without_stress(), orthography)
    made.notes[:0] = [*sources, *notes]
    made.sources, made.is_transcribed_automatically = sources, bool(found.source)
    if ready and ready.code != ENGLISH:
        made.word_list = ready.word_list or ready.code
    return made


def _list_common_words(
    ready: ReadyLanguage, orthography: Orthography, chart: FeatureChart | None, mapping: SegmentMap
) -> Entries:
    entries, left_out = load_common_words(ready, orthography, cache_folder())
    words, notes = clean_words([map_segments(entry.segments, mapping) for entry in entries], chart)
    reasons = [f"{len(group):,} {reason} ({group[0]})" for reason, group in left_out.items()]
    return Entries(
        [entry._replace(segments=word) for entry, word in zip(entries, words, strict=True)],
        [f"Left out of the list: {'; '.join(reasons)}.", ready.note, *notes],
        f"The lexicon is {len(entries):,} common word forms of {ready.name} in wordfreq "
        f"{wordfreq_version()}, transcribed automatically by {orthography.source}.",
    )


def _find_bundled_chart(lexicon: Lexicon) -> FeatureChart | None:
    used = set(lexicon.segments)
    for bundled in (english_chart_without_stress(), english_chart()):
        if used <= set(bundled.segments) and used & (bundled.marked("syllabic") or set()):
            return bundled
    return None


def _check_chart(chart: FeatureChart, lexicon: Lexicon, notes: list[str]) -> FeatureChart:
    """The user's own chart, as far as the models can use it."""
    used = lexicon.segments
    if unknown := set(used) - set(chart.segments):
        examples = _find_examples(lexicon, unknown)
        raise UnmappedSegments(examples, chart.segments, f"the chart {chart.name}")
    for group in features.find_alike({segment: chart.rows[segment] for segment in used}):
        notes.append(
            f"The chart gives the same features to {_name_with_words(group, lexicon)}, so no "
            "class tells them apart."
        )
    if len(chart.segments) <= MOST_SEGMENTS_OF_ONE_LANGUAGE:
        return chart
    notes.append(f"Of the chart's {len(chart.segments):,} segments, the lexicon's are kept.")
    return FeatureChart(chart.features, {s: chart.rows[s] for s in used}, chart.name)


def _make_chart(
    lexicon: Lexicon, possible: Collection[str], notes: list[str]
) -> FeatureChart | None:
    """`possible` are segments that spelled items may have, though no word does."""
    used = lexicon.segments
    if len(used) > MAX_SEGMENTS or {segment.rstrip("012") for segment in used} <= ARPABET_SYMBOLS:
        return None
    usable = [segment for segment in possible if features.make_chart([segment]).chart]
    chart, unknown, alike = features.make_chart({*used, *usable})
    if chart is None:
        notes.append(
            "No feature chart was made, since these segments are not IPA and have no features: "
            f"{_name_with_words(unknown, lexicon)}. Map them to IPA, or give a chart."
        )
        return None
    notes.append(f"The vowels are: {' '.join(sorted(chart.marked('syllabic') or ())) or 'none'}.")
    for group in alike:
        notes.append(
            f"The same features would go to {_name_with_words(group, lexicon)}, so a feature was "
            "added to tell them apart."
        )
    return chart


def _find_examples(lexicon: Lexicon, segments: Collection[str]) -> dict[str, str]:
    return {s: entry.label for entry in lexicon.entries for s in entry.segments if s in segments}


def _name_with_words(segments: list[str], lexicon: Lexicon) -> str:
    shown = segments[:MOST_SEGMENTS_NAMED]
    examples = _find_examples(lexicon, set(shown))
    named = ", ".join(f"{segment} (in {examples.get(segment, 'no word')})" for segment in shown)
    return named if shown == segments else f"{named} and {len(segments) - len(shown):,} more"

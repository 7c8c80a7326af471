"""What the methods can say of the regressions and of the comparison with models."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from wordlikeness.analysis.coding import OVERALL
from wordlikeness.analysis.intervals import CONFIDENCE
from wordlikeness.analysis.phrases import counted, join_with_and
from wordlikeness.analysis.regression.r_script import ScriptedFit
from wordlikeness.analysis.regression.sentences import describe_testing
from wordlikeness.modelling.predictions import Predictions
from wordlikeness.models.registry import family_of, is_installed
from wordlikeness.results.judgements import Judgements


def describe_regressions(fitted: Sequence[ScriptedFit]) -> list[str]:
    """Paragraphs. Titles are the researcher's own words, and stay in `analysis.R`."""
    specs = [fit.specification for fit in fitted]
    kinds = Counter((spec.method, describe_testing(spec), spec.is_offered) for spec in specs)
    sentences = []
    for (method, testing, is_offered), number in sorted(kinds.items()):
        which = f" ({number} of {len(fitted)})" if len(kinds) > 1 else ""
        effects = "as the researcher chose them"
        if is_offered:
            effects = (
                "derived from the design: an intercept for each sampled unit and an uncorrelated "
                "slope for whatever varies within it, less any whose variance was estimated as 0"
            )
        sentences.append(
            f"Mixed-effects regressions by the {method} method{which} had random effects "
            f"{effects}. {testing}"
        )
    return [" ".join(sentences), *map(_describe_formula, fitted)]


def _describe_formula(fit: ScriptedFit) -> str:
    spec = fit.specification
    facts = [spec.method, *([f"in the block “{spec.block}”"] if spec.block else [])]
    facts += [f"where {name} is {' or '.join(kept)}" for name, kept in spec.subset.items()]
    heading = f"Regression {fit.number} in analysis.R ({', '.join(facts)}), in lme4's notation:"
    return f"{heading}\n\n    {fit.formula}\n\n{' '.join(fit.coding)}".rstrip()


def describe_models(predictions: Predictions) -> list[str]:
    """Sentences on which models made the predictions, and what they were trained on."""
    families = defaultdict(list)
    for name in filter(is_installed, predictions.models):
        families[family_of(name).load().title].append(f"`{name}`")
    sentences = []
    if predictions.provenance:
        listed = "; ".join(f"{title} ({', '.join(names)})" for title, names in families.items())
        lexicon = predictions.provenance["lexicon"]["name"]
        sentences += [
            f"The items were scored by these phonotactic models: {listed}.",
            f"They were trained on the lexicon “{lexicon}”, with the settings in models.json.",
        ]
    if outside := [f"“{name}”" for name in predictions.models if not is_installed(name)]:
        sentences.append(f"The predictions of {join_with_and(outside)} were computed elsewhere.")
    return sentences


def describe_comparison(blocks: Sequence[Judgements], predictions: Predictions) -> list[str]:
    """Sentences on the correlations and their intervals, if there is anything to compare."""
    sentences = []
    for each in blocks:
        if not predictions.models or each.is_empty or each.needs_coding or each.why_no_models:
            continue
        # What an interval generalises over depends on the items alone, so one model will do.
        comparison = each.compare(predictions.frame[["item", predictions.models[0]]])
        what = "predictions were correlated with the scores of"
        if comparison.unit == "pair":
            what = "differences in predictions were correlated with the shares of choices in"
        start = f"In the block “{each.block.name}”, each" if len(blocks) > 1 else "Each"
        judged = (
            len(each.shares) if each.shares is not None else each.score_table()["score"].count()
        )
        sentences += [
            f"{start} model's {what} {counted(judged, comparison.unit)} (Pearson's r).",
            comparison.generalises[OVERALL],
        ]
    if sentences:
        sentences.append(
            f"The {CONFIDENCE:.0%} intervals come from a jackknife of Fisher's z that leaves out "
            "each of those in turn, and a t distribution with Satterthwaite's degrees of freedom. "
            "Any other model was tested against the best by the same jackknife, with Hochberg's "
            "correction."
        )
    return sentences

"""Collect non-word judgements and compare them with phonotactic models.

    import wordlikeness as wl
    wl.predict(["B L IH1 K", "B N IH1 K"], models=["bigram:syl"])

Frames, lists or paths go in, and frames come out. A mistake in the input raises `wl.UserError`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from wordlikeness.models import __version__
from wordlikeness.models.errors import UserError

__all__ = [
    "Figure",
    "Study",
    "UserError",
    "__version__",
    "audit",
    "compare",
    "conditions",
    "construct",
    "create_app",
    "languages",
    "learn",
    "observed_expected",
    "plot_conditions",
    "plot_models",
    "plot_scores",
    "predict",
    "regress",
    "rehearse",
    "save_table",
    "scores",
    "study",
    "transcribe",
]

# Each name's module is imported on first use, so that importing the package takes no time.
_MODULES = {
    "Figure": "api.figures",
    "Study": "api.studies",
    "audit": "api.stimuli",
    "compare": "api.comparison",
    "conditions": "api.conditions",
    "construct": "api.stimuli",
    "create_app": "application",
    "languages": "api.languages",
    "learn": "api.learning",
    "observed_expected": "api.cooccurrence",
    "plot_conditions": "api.conditions",
    "plot_models": "api.figures",
    "plot_scores": "api.figures",
    "predict": "api.prediction",
    "regress": "api.regression",
    "rehearse": "api.rehearsal",
    "save_table": "api.conditions",
    "scores": "api.responses",
    "study": "api.studies",
    "transcribe": "api.languages",
}

if TYPE_CHECKING:
    from wordlikeness.api.comparison import compare
    from wordlikeness.api.conditions import conditions, plot_conditions, save_table
    from wordlikeness.api.cooccurrence import observed_expected
    from wordlikeness.api.figures import Figure, plot_models, plot_scores
    from wordlikeness.api.languages import languages, transcribe
    from wordlikeness.api.learning import learn
    from wordlikeness.api.prediction import predict
    from wordlikeness.api.regression import regress
    from wordlikeness.api.rehearsal import rehearse
    from wordlikeness.api.responses import scores
    from wordlikeness.api.stimuli import audit, construct
    from wordlikeness.api.studies import Study, study
    from wordlikeness.application import create_app
else:  # hidden from type checkers, which would let any misspelt name pass

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'wordlikeness' has no attribute '{name}'")
        return getattr(import_module(f"wordlikeness.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})

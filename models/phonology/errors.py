"""What can be wrong between a language, its words and a model."""

from collections.abc import Mapping

from wordlikeness.models.errors import UserError


class NotApplicable(UserError):
    """A model cannot be trained on this language. The message is the reason."""


class UnknownSegments(UserError):
    """Words use segments outside the inventory. `examples` gives a word for each segment."""

    def __init__(self, examples: Mapping[str, str], inventory: str) -> None:
        super().__init__(examples, inventory)
        self.examples = dict(sorted(examples.items()))
        self.inventory = inventory

    def __str__(self) -> str:
        listing = ", ".join(f"{segment} (in {word})" for segment, word in self.examples.items())
        return f"These segments are not in {self.inventory}: {listing}."

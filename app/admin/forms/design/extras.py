"""Practice trials, fillers and attention checks."""

import re
from collections.abc import Iterable
from typing import Any

from wordlikeness.admin.forms.design.block import BlockForm, pair_in, trials_as_text
from wordlikeness.admin.forms.fields import lines_of, row_numbers, text_area, text_field
from wordlikeness.admin.forms.settings import Values
from wordlikeness.design.mistakes import Place

_TRIAL_LISTS = ("practice", "fillers")


class ExtrasForm(BlockForm):
    @property
    def in_pairs(self) -> bool:
        return len(self.block.task.stimulus_columns) == 2

    @property
    def numbers(self) -> range:
        return row_numbers("check", len(self.block.checks))

    def more_fields(self) -> dict[str, Any]:
        one = "A pair a line, as in wug / tob." if self.in_pairs else "A word a line."
        fields = {
            "practice": text_area(
                "Practice trials", description=f"{one} They come first, in this order."
            ),
            "fillers": text_area("Fillers", description=f"{one} They are mixed into every list."),
        }
        for n in self.numbers:
            labels = {
                "check": "Instruction",
                "stimuli": "Pair" if self.in_pairs else "Word",
                "accept": "Right answers",
            }
            for name, label in labels.items():
                fields[f"{name}-{n}"] = text_field(f"{label} {n + 1}")
        return fields

    def stored_values(self) -> Values:
        values = {name: trials_as_text(getattr(self.block, name)) for name in _TRIAL_LISTS}
        values |= {name: "" for first, rest in self.rows() for name in (first, *rest)}
        for n, check in enumerate(self.block.checks):
            values[f"check-{n}"] = check.instruction
            values[f"stimuli-{n}"] = trials_as_text([check.stimuli])
            values[f"accept-{n}"] = ", ".join(check.accept)
        return values

    def rows(self) -> Iterable[tuple[str, list[str]]]:
        return [(f"stimuli-{n}", [f"check-{n}", f"accept-{n}"]) for n in self.numbers]

    def problems(self) -> Iterable[tuple[str, str]]:
        for n in self.numbers:
            instruction, *rest = (f"{name}-{n}" for name in ("check", "stimuli", "accept"))
            if self[instruction].data:
                yield from ((name, "A check needs this.") for name in rest if not self[name].data)
            elif self.edited(*rest) and any(self[name].data for name in rest):
                yield instruction, "A check needs an instruction."

    def changes(self) -> Values:
        changes: Values = {
            name: [self._stimuli(line) for line in lines_of(self[name])]
            for name in _TRIAL_LISTS
            if self.edited(name)
        }
        changes["checks"] = [
            {
                "instruction": self[f"check-{n}"].data,
                "stimuli": self._stimuli(self[f"stimuli-{n}"].data),
                "accept": self._read_accepted(n),
            }
            for n in self._list_kept()
        ]
        return changes

    def field_in_block(self, place: Place) -> str | None:
        match place:
            case ("checks", int(row), key, *_):
                return f"{'check' if key == 'instruction' else key}-{self._list_kept()[row]}"
            case ("practice" | "fillers" as name, *_):
                return name
        # A trial that does not suit the block's task or prompt.
        stimuli = (f"stimuli-{n}" for n in self.numbers)
        return next(filter(self.edited, (*_TRIAL_LISTS, *stimuli)), None)

    def _list_kept(self) -> list[int]:
        return [n for n in self.numbers if self[f"check-{n}"].data]

    def _read_accepted(self, n: int) -> list[str]:
        """Commas part the answers. So do spaces and slashes, unless what has them is one answer."""
        if not self.edited(f"accept-{n}") and n < len(self.block.checks):
            return list(self.block.checks[n].accept)
        stimuli = self._stimuli(self[f"stimuli-{n}"].data)
        accepted: list[str] = []
        for part in re.split(r"[,;]", self[f"accept-{n}"].data):
            is_one = self.block.task.read_key(part, stimuli)
            accepted += [part.strip()] if is_one else part.replace("/", " ").split()
        return accepted

    def _stimuli(self, line: str) -> list[str]:
        return pair_in(line) if self.in_pairs else [line]

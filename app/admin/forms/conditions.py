"""Choosing the conditions to plot. It is sent in the address, so that a plot has a link."""

from flask import request
from wtforms import SelectField

from wordlikeness.admin.formats import options
from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import choices_from
from wordlikeness.analysis.outcomes import WON
from wordlikeness.results.conditions import list_condition_columns, outcomes_of
from wordlikeness.results.judgements import Judgements


class ConditionsForm(Form):
    by = SelectField("Along the axis")
    colour = SelectField("In colour")
    panel = SelectField("In panels")
    outcome = SelectField("Show")

    def __init__(self, judgements: Judgements) -> None:
        super().__init__(formdata=request.args)
        columns = list_condition_columns(judgements)
        outcomes = {each.key: each.label for each in outcomes_of(judgements)}
        optional = options(columns, "nothing")
        menus = {"by": options(columns), "colour": optional, "panel": optional, "outcome": outcomes}
        for field in self:
            labels = menus[field.name]
            field.choices = choices_from(labels)
            field.data = field.data or next(iter(labels), "")
        if "by" in request.args:
            return
        if self.outcome.data == WON:  # only a column of the items tells winners from losers
            of_items = (name for name in columns if name in judgements.items)
            self.by.data = next(of_items, self.by.data)
        # Groups that learn opposite patterns would cancel out in one mean.
        if "group" in columns and self.by.data != "group":
            self.colour.data = "group"

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.by.data, self.colour.data, self.panel.data])))

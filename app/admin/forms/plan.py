"""What a plan says besides the study itself: its hypotheses and its analyses."""

from wtforms import FieldList, FormField
from wtforms.validators import Length

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import text_area
from wordlikeness.admin.forms.rehearsal import AnalysisFields, show_analysis
from wordlikeness.analysis.rehearsal.assumptions import Analysis
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.results.rehearsals import LastRehearsal

ANALYSES = 4


class PlanForm(Form):
    """It starts from the analysis that was last rehearsed."""

    hypotheses = text_area("Hypotheses (optional)", [Length(max=20_000)])
    analyses = FieldList(FormField(AnalysisFields), min_entries=ANALYSES, max_entries=ANALYSES)

    def __init__(self, definition: StudyDefinition, last: LastRehearsal | None) -> None:
        super().__init__(data={"analyses": [show_analysis(last.question)] if last else []})
        for entry in self.analyses:
            entry.form.offer(definition)

    def read_analyses(self) -> list[Analysis]:
        return [entry.form.read_analysis() for entry in self.analyses if entry.form.fixed.data]

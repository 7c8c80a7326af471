"""A study's judgements as tidy frames, wherever they came from. Every result starts here."""

import hashlib
import io
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar, cast

import pandas as pd
from cachetools import LRUCache, cached
from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.analysis.agreement import measure_agreement
from wordlikeness.analysis.comparison import Comparison, compare_models
from wordlikeness.analysis.reliability import estimate_reliability
from wordlikeness.analysis.response_habits import SideBias, measure_side_bias, warn_of_pile_ups
from wordlikeness.analysis.scores import Scores, compute_pair_shares, compute_scores, score_groups
from wordlikeness.analysis.scores.shares import Tally, count_forms
from wordlikeness.csv_text import Rows, frame_of, spreadsheet_safe
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Participant, Study
from wordlikeness.design.attributes import find_attribute
from wordlikeness.design.definition import Block, StudyDefinition
from wordlikeness.design.group_column import rename_group_column
from wordlikeness.models.errors import UserError
from wordlikeness.readers.items import items_frame
from wordlikeness.results.answer_columns import STANDING_COLUMNS
from wordlikeness.results.block_answers import choose_tally, describe_gaps, prepare_responses
from wordlikeness.results.response_frame import frame_answers
from wordlikeness.results.rows import (
    analysed,
    name_version_column,
    participant_rows,
    read_answers,
)
from wordlikeness.results.wordings import Rewording, find_rewording
from wordlikeness.studies.coding import Coding
from wordlikeness.studies.hearing import replaced_recordings, versions_left_out
from wordlikeness.studies.seeing import list_replaced_pictures
from wordlikeness.studies.uploaded import UploadedData

Result = TypeVar("Result")

_remembering = threading.Lock()


@dataclass
class Judgements:
    """One block's `responses`, or else `given_scores` (`item,score`) from elsewhere."""

    definition: StudyDefinition
    block: Block
    fingerprint: str  # of the items and of who is in the analysis
    simulated: bool
    collected_here: bool
    responses: pd.DataFrame | None = None
    given_scores: pd.DataFrame | None = None
    participants: pd.DataFrame | None = None  # background answers
    trials: pd.DataFrame | None = None  # the responses as they are exported, missed ones included
    gaps: list[str] = field(default_factory=list)  # on missed trials and unusable times
    rewording: Rewording | None = None
    versions: tuple[int, ...] = ()  # those of the responses, if only one wording is kept
    _results: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(64))

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """A result that these judgements and `key` decide. It goes when the data change."""
        with _remembering, suppress(KeyError):
            return cast(Result, self._results[key])
        result = compute()
        with _remembering:
            self._results[key] = result
        return result

    @cached_property
    def items(self) -> pd.DataFrame:
        every = items_frame(self.definition.items)
        own = [item.name for item in self.definition.items_in(self.block)]
        return every[every["item"].isin(own)].reset_index(drop=True)

    @property
    def is_empty(self) -> bool:
        return self.responses is not None and not len(self.responses)

    @property
    def design(self) -> str:
        return self.block.design.kind if self.collected_here else "unknown"

    @property
    def _design_for_scores(self) -> str:
        """`every_item` stands for any design whose score is the plain mean."""
        is_plain = self.tally or (self.collected_here and self.block.task.scored_by_plain_mean)
        return "every_item" if is_plain else self.design

    @cached_property
    def tally(self) -> Tally | None:
        return None if self.responses is None else choose_tally(self.block, self.responses)

    @property
    def needs_coding(self) -> bool:
        """Whether the answers are typed forms that give no score yet."""
        return self.block.task.is_free_text and self.tally is None

    @property
    def why_no_models(self) -> str:
        """Why the scores are not compared with models; empty if they are."""
        return self.block.task.explain_no_models(has_key=bool(self.block.correct))

    @property
    def groups(self) -> list[str]:
        """The groups of participants that got this block, if there are several."""
        names = self.definition.groups_of(self.block) if self.collected_here else []
        return names if len(names) > 1 else []

    def within(self, group: str | None) -> "Judgements":
        """Those of one group of participants; with None, everyone's."""
        if not group:
            return self
        if self.responses is None or group not in self.groups:
            known = f"The groups are: {', '.join(self.groups)}."
            advice = known if self.groups else "This block was not given to several groups."
            raise UserError(f"There is no group “{group}” to pick here. {advice}")
        return self._keep("group", (group,), "groups")

    def in_version(self, version: int | None) -> "Judgements":
        """Those given to the wording that this version had; with None, all of them."""
        if version is None:
            return self
        if not self.rewording:
            raise UserError("All these answers were given to one wording, so there is no choice.")
        if not (versions := self.rewording.find(version)):
            raise UserError(f"No answer is to version {version}. {self.wording_note}")
        part = self._keep(self.rewording.column, versions, "versions")
        part.versions = versions
        return part

    @property
    def wording_note(self) -> str:
        """Which wordings the results rest on, if people answered more than one."""
        return self.rewording.describe(self.versions) if self.rewording else ""

    def _keep(self, column: str, values: tuple[Hashable, ...], kind: str) -> "Judgements":
        def select_responses() -> Judgements:
            assert self.responses is not None
            own = self.responses[self.responses[column].isin(values)].reset_index(drop=True)
            gaps = [f"In all {kind} together: {gap[0].lower()}{gap[1:]}" for gap in self.gaps]
            part = replace(self, responses=own, gaps=gaps, _results=LRUCache(64))
            part.tally = self.tally  # so that every part's score counts the same category
            return part

        return self.remember((kind, values), select_responses)

    @property
    def scored_by(self) -> list[str]:
        """What can be scored besides items."""
        by_group = self.groups and self.block.task.measure != "pair"
        if self.needs_coding:
            return []
        return [*self.groupings, *(["group"] if by_group else [])]

    @property
    def scale(self) -> tuple[float, float] | None:
        return self.block.task.bounds if self.collected_here else None

    @cached_property
    def groupings(self) -> list[str]:
        """The attributes that sort the items into groups."""
        return [
            name
            for name in self.definition.attribute_names
            if 1 < self.items[name].nunique() <= min(len(self.items) / 2, 100)
        ]

    @property
    def main_grouping(self) -> str | None:
        preferred = [*self.definition.levels, self.column("attestedness"), self.column("condition")]
        return next((name for name in preferred if name in self.groupings), None)

    def column(self, role: str) -> str | None:
        """The items' column for `role`, such as "onset", however it is spelled."""
        return find_attribute(self.definition.attribute_names, role)

    @property
    def clusters(self) -> list[str]:
        """The one or two columns whose items are not independent of one another."""
        sets = self.block.design.set_column if self.design == "latin_square" else None
        names = dict.fromkeys([self.column("onset"), self.column("tail"), sets])
        return [name for name in names if name][:2]

    def scores(self, by: str | None = None) -> Scores:
        return self.remember(("scores", by), lambda: self._compute_scores(by))

    def _compute_scores(self, by: str | None) -> Scores:
        assert self.responses is not None
        if self.needs_coding:
            raise UserError("Typed forms have no scores until they are coded into categories.")
        data, levels = (self.responses, self.items), self.definition.levels
        if by == "group" and by in self.scored_by and self.groups:
            return score_groups(*data, self.groups, scale=self.scale, tally=self.tally)
        return compute_scores(
            *data, self._design_for_scores, by=by, levels=levels, scale=self.scale, tally=self.tally
        )

    @cached_property
    def forms(self) -> pd.DataFrame | None:
        """The forms that were typed for each item."""
        if self.responses is None or not self.block.task.is_free_text:
            return None
        return count_forms(self.responses, self.items, self.block.task.column)

    def tabulate_forms(self) -> pd.DataFrame:
        """`forms`, for a file that a spreadsheet may open."""
        assert self.forms is not None
        column = self.block.task.column
        return self.forms.assign(**{column: self.forms[column].map(spreadsheet_safe)})

    def score_table(self, by: str | None = None) -> pd.DataFrame:
        """`item,n,score` and more; for an attribute, the first column is `level`."""
        if self.given_scores is None:
            return self.scores(by).table
        table = self.items.merge(self.given_scores, "left", "item", suffixes=("_attribute", ""))
        if by is None:
            return table[["item", "score"]].assign(n=float("nan"))[["item", "n", "score"]]
        groups = table["score"].groupby(
            self.items[by].replace("", None).rename("level"), sort=False
        )
        return groups.agg(n="count", score="mean").reset_index()

    @property
    def score_label(self) -> str:
        if self.responses is None:
            return "Score"
        if self.needs_coding:
            return "Share of the item's answers"
        label = self.scores().label
        return f"{label}, as ln(rating / reference)" if self.block.task.log_reference else label

    @cached_property
    def shares(self) -> pd.DataFrame | None:
        """Each pair's share of choices, if that has to stand in for the items' scores."""
        if self.responses is None or self.block.task.measure != "pair" or self.scores().connected:
            return None
        return compute_pair_shares(self.responses, self.items)

    def compare(
        self, predictions: pd.DataFrame, by: str | None = None, without: str | None = None
    ) -> Comparison:
        if self.why_no_models:
            raise UserError(self.why_no_models)
        compare = partial(
            compare_models,
            self.score_table() if self.shares is None else self.shares,
            predictions,
            self.items,
            by=by,
            levels=self.definition.levels,
            clusters=self.clusters,
            without=without,
        )
        return self.remember(("comparison", fingerprint_frame(predictions), by, without), compare)

    def reliability(self, by: str | None) -> pd.DataFrame | None:
        if self.responses is None or self.needs_coding:
            return None
        return self.remember(("reliability", by), lambda: self._estimate_reliability(by))

    def _estimate_reliability(self, by: str | None) -> pd.DataFrame:
        assert self.responses is not None
        answers = self.tally.mark(self.responses) if self.tally else self.responses
        return estimate_reliability(
            answers, self.items, self._design_for_scores, by=by, levels=self.definition.levels
        )

    @cached_property
    def agreement(self) -> pd.Series:
        """Each participant's correlation with the others, lowest first."""
        assert self.responses is not None
        return measure_agreement(self.tally.mark(self.responses) if self.tally else self.responses)

    @cached_property
    def side_bias(self) -> SideBias | None:
        if self.responses is None or self.block.task.measure != "pair":
            return None
        return measure_side_bias(self.responses)

    @cached_property
    def warnings(self) -> list[str]:
        if self.responses is None or self.block.task.measure != "rating":
            return []
        if self.collected_here and not self.scale:  # there is no end to pile up at
            return []
        by, levels = self.main_grouping, self.definition.levels
        return warn_of_pile_ups(self.responses, self.items, by=by, levels=levels, scale=self.scale)

    def as_rows(self, table: pd.DataFrame) -> Rows:
        """A result ready for CSV. A demonstration's says in every row that it is simulated."""
        table = table.assign(simulated="yes") if self.simulated else table
        return Rows(list(table.columns), list(table.itertuples(index=False)))


def judgements_of(session: Session, study: Study, block: str | None = None) -> Judgements:
    """Those of the named block, or else of the only one that is analysed.

    Cached by the participants behind it. A finished participant's answers never change, and
    the time tells them from someone who is given their number after a backup is restored.
    """
    finishers = select(Participant.number, Participant.finished_at).where(analysed(study))
    people = [tuple(row) for row in session.execute(finishers.order_by(Participant.number))]
    definition = definition_of(study)
    chosen = definition.choose_block(block)
    if not chosen.task.column:
        raise UserError(f"The block “{chosen.name}” takes no answers, so it has no results.")
    behind = (study.id, study.created_at, study.source, people)
    heard = sorted(versions_left_out(session, study)), len(replaced_recordings(session, study))
    seen = [old.answers_count for old in list_replaced_pictures(session, study)]
    described = (behind, heard, seen, definition.items, chosen.name, study.import_details)
    # Questions after the task are answered once a participant has finished, and may be coded later.
    later = select(Participant.background).where(analysed(study)).order_by(Participant.number)
    answers = session.scalars(later).all() if definition.questions("after") else []
    changing = (answers, Coding.of(study).categories)
    fingerprint = hashlib.sha256(repr((described, changing)).encode()).hexdigest()
    return _load(session, study, chosen, fingerprint)


def judgements_of_each(session: Session, study: Study) -> list[Judgements]:
    """Those of every analysed block. There is at least one."""
    names = [block.name for block in definition_of(study).analysed_blocks]
    return [judgements_of(session, study, name) for name in names] or [
        judgements_of(session, study)
    ]


@cached(
    LRUCache(8),
    key=lambda session, study, block, fingerprint: (fingerprint, study.fingerprint),
    condition=threading.Condition(),
)
def _load(session: Session, study: Study, block: Block, fingerprint: str) -> Judgements:
    if study.imported is not None:
        return _load_uploaded(UploadedData(study), fingerprint)
    definition = rename_group_column(definition_of(study))
    block = definition.block_named(block.name)
    found = Judgements(definition, block, fingerprint, study.source == "demonstration", True)
    answers = read_answers(session, study, [block], verbatim=True)
    found.trials = rows = frame_answers(answers)
    found.responses, found.gaps = prepare_responses(rows, definition, block), describe_gaps(rows)
    found.participants = frame_of(participant_rows(session, study)).drop(columns=STANDING_COLUMNS)
    if (column := name_version_column(definition)) in found.responses:
        counts = found.responses[column].value_counts().to_dict()
        found.rewording = find_rewording(session, study, block, column, counts)
    return found


def _load_uploaded(data: UploadedData, fingerprint: str) -> Judgements:
    """Without anything private, so that no result or export can pass it on."""
    definition = data.public_definition
    block = definition.blocks[0]
    found = Judgements(definition, block, fingerprint, simulated=False, collected_here=False)
    if data.study.source == "scores":
        found.given_scores = frame_of(data.trials).astype({"score": float})
        return found
    responses = frame_of(data.response_rows())
    elsewhere = [name for name, level in data.details.levels.items() if level != "trial"]
    responses = responses.drop(columns=elsewhere, errors="ignore")
    is_rated = block.task.measure == "rating"
    found.responses = responses.astype({"rating": float}) if is_rated else responses
    found.participants = pd.DataFrame(data.background())
    return found


def fingerprint_frame(frame: pd.DataFrame) -> Hashable:
    cells = pd.util.hash_pandas_object(frame).to_numpy()
    return (*frame.columns, hashlib.sha256(cells.tobytes()).digest())


def stored_frame(text: str) -> pd.DataFrame:
    """CSV that we wrote. Every cell stays text, `nan` and `NA` too."""
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)

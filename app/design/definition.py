"""What a study is: its items, blocks, texts, rules and recruiters. Checked whole, in one place."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from wordlikeness.design.block_checks import find_block_problems
from wordlikeness.design.blocks import MAIN, Audio, Block, Check, wrap_in_list
from wordlikeness.design.mistakes import DefinitionError, Mistake, mistake_in
from wordlikeness.design.parts import (
    ITEM_COLUMNS,
    MAX_ITEMS,
    MAX_PARTICIPANTS,
    MAX_STIMULUS_LENGTH,
    UNHEARD,
    Cell,
    Item,
    Label,
    Name,
    Part,
    find_repeats,
    nfc,
    quote_names,
)
from wordlikeness.design.questions import Question, When
from wordlikeness.design.texts import Texts, list_default_texts
from wordlikeness.design.translations import ENGLISH, find_direction
from wordlikeness.models.errors import UserError

__all__ = [
    "ITEM_COLUMNS", "MAX_ITEMS", "MAX_PARTICIPANTS", "MAX_STIMULUS_LENGTH", "UNHEARD",
    "Audio", "Block", "Check", "Ending", "Item", "Question", "Recruiter", "Rules",
    "StudyDefinition", "nfc",
]  # fmt: skip

Ending = Literal["completed", "declined", "screened_out", "sound_failed", "full"]
# Blocks that move together when their order is counterbalanced.
Run = Annotated[tuple[Label, ...], BeforeValidator(wrap_in_list), Field(min_length=1)]


class Rules(Part):
    """Whom to leave out of the analysis once they have finished."""

    same_answer_share: float | None = Field(default=None, gt=0, lt=1)  # more than this share
    same_answer: str | None = None  # only this answer; otherwise whichever is commonest
    # This many or more. None: more than half of the checks. 0: the checks exclude nobody.
    failed_checks: int | None = Field(default=None, ge=0)
    seconds_per_trial: float | None = Field(default=None, gt=0, allow_inf_nan=False)  # faster
    accuracy: float | None = Field(default=None, gt=0, le=1)  # a smaller share of right answers
    accuracy_blocks: tuple[Label, ...] = ()  # by default, the analysed ones that have a key

    def limit_failed_checks(self, checks: int) -> int:
        """How many failures among so many attention checks exclude someone; 0 if none do."""
        return min(checks, checks // 2 + 1 if self.failed_checks is None else self.failed_checks)


class Recruiter(Part):
    """A service that sends people with an ID in the link, and takes them back by URL or code."""

    name: Annotated[str, StringConstraints(min_length=1, max_length=40, pattern=r"^[^\x00-\x1f]+$")]
    parameter: Name
    exits: dict[Ending, Annotated[str, StringConstraints(min_length=1, max_length=2000)]] = Field(
        default={}
    )

    @property
    def is_prolific(self) -> bool:
        return self.name.lower() == "prolific" or self.parameter == "PROLIFIC_PID"


class StudyDefinition(Part):
    title: Annotated[
        str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00-\x1f]+$")
    ]
    description: Cell = ""  # for researchers and the published data set
    language: Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2,3}(-\w{2,8}){0,3}$")] = "en"
    direction: Literal["ltr", "rtl"] = "ltr"
    seed: int = Field(default=1, ge=0, lt=2**63)
    # The usable participants wanted; by default, one for each list.
    participants: int | None = Field(default=None, ge=1, le=MAX_PARTICIPANTS)
    open_link: bool = True  # whether people may come without a recruiter's ID
    require_javascript: bool = False
    headphone_check: bool = False  # in place of the beeps
    items: tuple[Item, ...] = Field(min_length=2, max_length=MAX_ITEMS)
    groups: tuple[Label, ...] = Field(default=(), max_length=24)
    blocks: tuple[Block, ...] = Field(min_length=1, max_length=40)
    counterbalance: tuple[Run, ...] = Field(default=(), max_length=8)
    # The order of an attribute's levels, lowest first, for tables and regressions.
    levels: dict[str, tuple[Cell, ...]] = Field(default={})
    background: tuple[Question, ...] = Field(default=(), max_length=50)
    rules: Rules = Rules()
    recruiters: tuple[Recruiter, ...] = Field(default=(), max_length=20)
    texts: Texts = Texts()

    @cached_property
    def attribute_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for item in self.items for name in item.attributes))

    @cached_property
    def items_by_name(self) -> dict[str, Item]:
        return {item.name: item for item in self.items}

    @property
    def names_blocks(self) -> bool:
        """Whether its researcher thinks of it as having blocks, so that messages name them."""
        return [block.name for block in self.blocks] != [MAIN]

    @property
    def analysed_blocks(self) -> list[Block]:
        return [block for block in self.blocks if block.gives_results]

    @property
    def accuracy_blocks(self) -> list[Block]:
        """Those whose answers the rule on accuracy counts."""
        named = self.rules.accuracy_blocks
        chosen = [block for block in self.blocks if block.name in named] or self.analysed_blocks
        return [block for block in chosen if block.correct]

    @property
    def answers(self) -> tuple[str, ...]:
        """The answers that the analysed blocks allow, where they can be listed."""
        return tuple(dict.fromkeys(a for b in self.analysed_blocks for a in b.task.answers))

    @property
    def audio(self) -> Audio | None:
        """The settings of the first block that plays sound, if any does."""
        return next((block.audio for block in self.blocks if block.audio), None)

    @property
    def checks(self) -> list[Check]:
        """The attention checks of the group that has most."""
        by_group = (
            [check for block in self.blocks if block.is_for(group) for check in block.checks]
            for group in self.groups or [""]
        )
        return max(by_group, key=len)

    @property
    def fixed_columns(self) -> list[str]:
        """The items' columns that cannot change once people have answered."""
        named = (column for block in self.blocks for column in block.fixed_columns)
        return list(dict.fromkeys(["recording", *named]))

    @property
    def failed_checks_limit(self) -> int:
        return self.rules.limit_failed_checks(len(self.checks))

    def block_named(self, name: str) -> Block:
        for block in self.blocks:
            if block.name == name:
                return block
        known = quote_names(block.name for block in self.blocks)
        raise UserError(f"The study has no block “{name}”. It has {known}.")

    def choose_block(self, name: str | None) -> Block:
        """The block whose results are wanted: the one named, or else the only analysed one."""
        if name:
            return self.block_named(name)
        if len(self.analysed_blocks) == 1:
            return self.analysed_blocks[0]
        if not self.analysed_blocks:
            raise UserError("The study has no block whose answers are analysed.")
        known = quote_names(block.name for block in self.analysed_blocks)
        raise UserError(f"The study has several analysed blocks. Choose one of {known}.")

    def groups_of(self, block: Block) -> list[str]:
        """The groups that get a block. A study without groups has one, whose name is empty."""
        return [group for group in self.groups or [""] if block.is_for(group)]

    def items_in(self, block: Block, group: str | None = None) -> list[Item]:
        """A block's items in one group, or in any."""
        groups = self.groups_of(block) if group is None else [group]
        return [item for item in self.items if any(block.takes(item, each) for each in groups)]

    def values_for(self, stimuli: Sequence[str], group: str) -> dict[str, str]:
        """What fills a trial's frames: the group, and the cells in which its stimuli agree."""
        first, *others = (
            item.cells if (item := self.items_by_name.get(name)) else {"item": name}
            for name in stimuli
        )
        shared = {k: v for k, v in first.items() if all(v == cells.get(k) for cells in others)}
        return shared | {"group": group} if group else shared

    def questions(self, when: When) -> list[Question]:
        return [question for question in self.background if question.when == when]

    def recruiter_named(self, name: str | None) -> Recruiter | None:
        return next((each for each in self.recruiters if each.name == name), None)

    def shown(self, stimulus: str) -> str:
        item = self.items_by_name.get(stimulus)
        return item.text if item and item.text else stimulus

    @model_validator(mode="before")
    @classmethod
    def _default_to_the_language(cls, fields: Any) -> Any:
        """What is given stands. A stored study gives everything, so its wording never shifts."""
        language = fields.get("language", ENGLISH) if isinstance(fields, dict) else ENGLISH
        if language == ENGLISH or not isinstance(language, str):
            return fields
        texts = fields.get("texts", {})
        if isinstance(texts, dict):
            texts = list_default_texts(language) | texts
        return {"direction": find_direction(language)} | fields | {"texts": texts}

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if problems := [*self._name_clashes(), *self._block_problems(), *self._rule_problems()]:
            raise DefinitionError(problems)
        return self

    def _name_clashes(self) -> Iterable[Mistake]:
        for key, what, names in [
            ("items", "item", [nfc(item.name) for item in self.items]),
            ("blocks", "block", [block.name for block in self.blocks]),
            ("groups", "group", list(self.groups)),
            ("background", "background question", [q.name for q in self.background]),
            ("recruiters", "recruiter", [recruiter.name for recruiter in self.recruiters]),
            ("recruiters", "ID parameter", [recruiter.parameter for recruiter in self.recruiters]),
        ]:
            if twice := find_repeats(names):
                text = f"each {what} needs a name of its own, but {quote_names(twice)} is repeated"
                yield mistake_in(key, text)
        if taken := [name for name in self.attribute_names if name in ITEM_COLUMNS]:
            yield mistake_in("items", f"an attribute cannot be called {quote_names(taken)}")

    def _block_problems(self) -> Iterable[Mistake]:
        for number, block in enumerate(self.blocks):
            where = f"block “{block.name}”: " if self.names_blocks else ""
            for place, text in find_block_problems(self, block):
                yield Mistake(("blocks", number, *place), where + text)
        if idle := [g for g in self.groups if not any(block.is_for(g) for block in self.blocks)]:
            yield mistake_in("groups", f"the group {quote_names(idle)} gets no block")
        yield from (mistake_in("counterbalance", text) for text in self._order_problems())

    def _order_problems(self) -> Iterable[str]:
        names = [block.name for block in self.blocks]
        moved = [name for run in self.counterbalance for name in run]
        if unknown := [name for name in (*moved, *self.rules.accuracy_blocks) if name not in names]:
            yield f"there is no block {quote_names(unknown)}"
        elif len(self.counterbalance) == 1 or find_repeats(moved):
            yield "“counterbalance” needs at least two blocks, each named once"
        else:
            for run in self.counterbalance:
                if tuple(names[names.index(run[0]) :][: len(run)]) != run:
                    yield f"{quote_names(run)} move together, so they must follow one another"

    def _rule_problems(self) -> Iterable[Mistake]:
        rules, tasks = self.rules, [block.task for block in self.analysed_blocks]
        same = rules.same_answer
        if same is not None and not any(task.read_key(same, ()) for task in tasks):
            possible = "; ".join(dict.fromkeys(task.describe_answers() for task in tasks))
            text = f"“{same}” is not a possible answer ({possible})"
            yield Mistake(("rules", "same_answer"), text)
        if rules.accuracy and len(self.accuracy_blocks) < max(len(set(rules.accuracy_blocks)), 1):
            text = "the rule on accuracy needs blocks that have a right answer"
            yield Mistake(("rules", "accuracy"), text)
        if self.headphone_check and not self.audio:
            yield mistake_in("headphone_check", "the headphone check needs a block with audio")
        if not self.open_link and not self.recruiters:
            text = "nobody could take part: allow the open link or add a recruiter"
            yield mistake_in("open_link", text)

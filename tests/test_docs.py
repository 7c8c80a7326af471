"""The manual covers every command and setting, and its examples run."""

import os
import re
import subprocess
import textwrap
from dataclasses import fields

import click
import pytest
from jinja2 import ChoiceLoader, DictLoader

from tests.actors import Person, open_study, rows_of
from tests.models.languages import language
from tests.needs import ROOT, on_sqlite
from tests.server import WORDLIKENESS, environment_for
from wordlikeness.admin.manual import list_pages
from wordlikeness.cli import main
from wordlikeness.design.parts import Part
from wordlikeness.design.tasks import TASKS
from wordlikeness.models.families.learner.settings import Settings as LearnerSettings
from wordlikeness.readers.items import items_table, read_items

PAGES = {path.name: path.read_text() for path in sorted((ROOT / "docs").glob("*.md"))}


def block(page, kind, number=0):
    return textwrap.dedent(re.findall(rf"(?s)```{kind}\n(.*?) *```", PAGES[page])[number])


def commands(group=main, name="wordlikeness"):
    for own in group.list_commands(None):
        command = group.get_command(None, own)
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} {own}")
        else:
            yield f"{name} {own}", command


@pytest.mark.parametrize(
    ("name", "command"), list(commands()), ids=lambda x: x if isinstance(x, str) else ""
)
def test_every_command_and_option_is_documented(name, command):
    own_page = {"wordlikeness regress": "regressions.md", "wordlikeness learn": "learner.md"}
    own_page["wordlikeness study rehearse"] = "rehearsal.md"
    text = PAGES["commands.md"] + PAGES.get(own_page.get(name), "")
    options = [option for part in command.params for option in part.opts if option.startswith("--")]
    assert f"`{name}" in text
    assert [option for option in options if not re.search(rf"{option}\b", text)] == []


def test_every_setting_is_documented():
    source = "".join(path.read_text() for path in (ROOT / "app").rglob("*.py"))
    variables = set(re.findall(r'os\.environ\.get\("(\w+)"', source))
    assert len(variables) >= 3 and all(f"`{name}`" in PAGES["commands.md"] for name in variables)
    assert all(f"`{field.name}`" in PAGES["learner.md"] for field in fields(LearnerSettings))
    parts = [*Part.__subclasses__(), *TASKS.values()]
    keys = {key for part in parts for key in part.model_fields}
    text = PAGES["study-file.md"] + PAGES["design.md"]
    assert {key for key in keys if not re.search(rf"`\[*{key}\]*`", text)} == {"attributes"}


@on_sqlite
@pytest.mark.slow
def test_the_documented_commands_run(settings, tmp_path):
    (tmp_path / "study.toml").write_text(block("study-file.md", "toml"))
    script = block("commands.md", "sh") + "wordlikeness study create own --from study.toml\n"
    path = f"{WORDLIKENESS.parent}{os.pathsep}{os.environ['PATH']}"
    ran = subprocess.run(
        ["sh", "-ec", script],
        cwd=tmp_path,
        env=os.environ | environment_for(settings) | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert len((tmp_path / "responses.csv").read_text().splitlines()) == 1 + 4560
    assert "item,bigram:syl,bigram:unsyl,gnm.lin:syl\nblossip," in ran.stdout


def test_the_example_model_and_the_tutorials_items_work():
    example = {}
    exec(block("architecture.md", "python"), example)
    model = example["Shortness"]().fit(language("pa", "pata"))
    assert model.predict([("a",)])["shortness"].tolist() == [2]
    assert len(read_items(items_table(block("tutorial.md", "csv").encode(), ""))) == 4


@on_sqlite
def test_the_example_task_is_taken_and_scored(app, session, command, monkeypatch):
    example = {}
    exec(block("architecture.md", "python", 1), example)
    monkeypatch.setitem(TASKS, "stars", example["Stars"])
    template = DictLoader({"survey/tasks/stars.html": block("architecture.md", "jinja")})
    app.jinja_env.loader = ChoiceLoader([template, app.jinja_env.loader])
    open_study(session, task="stars")
    for stars in ("2", "3"):
        person = Person(app).start()
        assert "3 ★" in person.text
        person.finish(lambda number, answers, stars=stars: stars)
    assert {row["score"] for row in rows_of(command("study", "scores", "words").stdout)} == {"2.5"}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert re.findall(r"(?m)^\| \[.*?\]\(docs/(.*?)\)", readme) == list(list_pages())
    assert set(list_pages()) == set(PAGES)
    for folder, name, text in [
        (ROOT, "README.md", readme),
        *((ROOT / "docs", *p) for p in PAGES.items()),
    ]:
        for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", text):
            target = folder / (path or name)
            assert target.exists(), f"{name} links to {path}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
        for test in re.findall(r"(?:tests|benchmarks)/[\w/]+(?:\.py|\.md)?", text):
            assert (ROOT / test).exists(), f"{name} names {test}"

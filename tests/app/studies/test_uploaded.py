"""An upload keeps every column, and publishes nothing that identifies someone."""

import io
import zipfile

import pytest
from sqlalchemy.orm import Session

from tests.actors import rows_of, upload
from tests.needs import on_sqlite
from wordlikeness.accounts import first_researcher
from wordlikeness.db.stored_studies import study_named
from wordlikeness.design.definition import Item
from wordlikeness.design.drafts import draft_definition
from wordlikeness.results.judgements import judgements_of
from wordlikeness.studies.manage import create_study

STUDY = "/admin/studies/mine"
IDS = [f"5f8a1b2c3d4e5f6a7b8c9d0{n}" for n in range(3)]
WORDS = ["plizz", "plom", "lbem", "lbick"]
HEADER = "participant,item,rating,dialect,latency,onset,email,ip,started,comment"
FILE = f"{HEADER}\n" + "".join(
    f"{who},{word},{n + at + 1},{'north' if n else 'south'},{800 + 10 * n + at},{word[:2]},"
    f"p{n}@example.org,192.0.2.{n},2021-03-01 10:{n}{at},"
    f"{'like my old street' if n == at else ''}\n"
    for n, who in enumerate(IDS)
    for at, word in enumerate(WORDS)
)
SECRETS = ["5f8a1b", "example.org", "192.0.2", "2021-03", "old street", "maria", "kim"]


@pytest.fixture
def imported(researcher, command, tmp_path):
    def run(text=FILE, *options):
        (tmp_path / "f.csv").write_text(text)
        return command("study", "import", "mine", tmp_path / "f.csv", *options)

    return run


def published(researcher, study=STUDY):
    """All the text of the zip, the workbook and the ordinary downloads."""
    texts = []
    for name in ("data.zip", "data.xlsx"):
        with zipfile.ZipFile(
            io.BytesIO(researcher.get(f"{study}/export/{name}").response.data)
        ) as z:
            texts += [z.read(path).decode() for path in z.namelist()]
    tables = ("export/responses", "export/all-responses", "export/participants", "items/items")
    texts += [researcher.get(f"{study}/{name}.csv").response.text for name in tables]
    return "\n".join(texts).lower()


def leaks(researcher, study=STUDY):
    text = published(researcher, study)
    assert "plizz" in text
    return [secret for secret in SECRETS if secret in text]


def means(command):
    return [float(row["score"]) for row in rows_of(command("study", "scores", "mine").stdout)]


def test_every_column_is_kept_where_it_belongs(app, imported, command, researcher):
    assert "Held private: email" in imported().stderr
    first = "participant,item,rating,dialect,latency,onset\nP001,plizz,1,south,800,pl\n"
    assert command("study", "responses", "mine").stdout.startswith(first)
    by_onset = rows_of(command("study", "scores", "mine", "--by", "onset").stdout)
    assert {row["level"]: float(row["score"]) for row in by_onset} == {"pl": 2.5, "lb": 4.5}
    with Session(app.extensions["engine"]) as session:
        judgements = judgements_of(session, study_named(session, "mine"))
    assert list(judgements.participants["dialect"]) == ["south", "north", "north"]
    assert list(judgements.responses) == ["participant", "item", "rating", "latency"]
    assert not leaks(researcher) and "p003,lbick,6,north,823,lb" in published(researcher)
    whole = researcher.csv(f"{STUDY}/people/private.csv")
    assert [row | {"participant": row["id"]} for row in whole] == [
        row | {"id": row["participant"], "status": "counted"} for row in rows_of(FILE)
    ]


@on_sqlite
def test_which_columns_are_private_can_be_changed(imported, researcher):
    imported(FILE, "--private", "Dialect", "--public", "started")
    assert leaks(researcher) == ["2021-03"] and "north" not in published(researcher)
    researcher.get(f"{STUDY}/private-columns")
    researcher.press("Save", publish="dialect", withhold=["started", "onset"])
    assert not leaks(researcher) and "north" in published(researcher)
    assert list(researcher.csv(f"{STUDY}/items/items.csv")[0]) == ["item"]


@pytest.mark.parametrize("by_release_0_1_0", [False, True])
def test_people_are_excluded_and_erased_and_keep_their_labels(
    app, imported, researcher, command, by_release_0_1_0
):
    if by_release_0_1_0:
        stored = "".join(",".join(line.split(",")[:3]) + "\n" for line in FILE.splitlines())
        definition = draft_definition("Mine", [Item(name=word) for word in WORDS], "likert")
        with Session(app.extensions["engine"]) as session:
            create_study(
                session, "mine", definition, first_researcher(session), "responses", stored
            )
    else:
        imported()
    assert not leaks(researcher) and means(command) == [2, 3, 4, 5]
    assert f"P002 {IDS[1]} counted 4" in researcher.get(f"{STUDY}/people").text

    researcher.follow("P003").press("Exclude", reason="Kim knew the hypothesis")
    assert means(command) == [1.5, 2.5, 3.5, 4.5] and not leaks(researcher)
    everyone = rows_of(command("study", "responses", "mine", "--all").stdout)
    assert [row["status"] for row in everyone[::4]] == ["counted", "counted", "excluded"]
    researcher.get(f"{STUDY}/people/P003").press("Include")

    assert researcher.get(f"{STUDY}/people/P001").press("Erase this participant").status == 400
    researcher.press("Erase this participant", sure="y")
    assert means(command) == [2.5, 3.5, 4.5, 5.5]
    labels = [row["participant"] for row in researcher.csv(f"{STUDY}/export/responses.csv")]
    assert labels[::4] == ["P002", "P003"]
    with Session(app.extensions["engine"]) as session:
        study = study_named(session, "mine")
        stored = f"{study.imported} {study.import_details}"
    assert IDS[0] not in stored and "p0@example.org" not in stored and IDS[1] in stored


@on_sqlite
def test_uploaded_scores_lose_their_missing_codes_and_hide_their_raters(researcher):
    scores = f"item,score,sonority,Maria Lopez,Kim,{IDS[0]}\n" + "".join(
        f"{word},{score},1,2,3,4\n" for word, score in zip(WORDS, [5.5, 999, 2, 1.5], strict=True)
    )
    researcher.get("/admin/import").press("Read the scores", scores=upload(scores, "mine.csv"))
    assert "999 (1×)" in researcher.press("Compare with the models").text
    assert [row["score"] for row in researcher.csv(f"{STUDY}/scores.csv")] == [
        "5.5",
        "",
        "2.0",
        "1.5",
    ]
    assert not leaks(researcher) and "sonority" in published(researcher)
    assert "maria lopez" in researcher.get(f"{STUDY}/private-columns").text


@on_sqlite
def test_the_options_overrule_the_guesses(imported, command):
    text = "kto;co;ocena;faza\n" + "a;x;0;1\na;y;7;1\na;y;2;1\nb;x;4;1\nb;y;4;2\n"
    roles = ["--participant", "kto", "--item", "co", "--rating", "ocena"]
    imported(text, *roles, "--only", "faza=1", "--missing", "7", "--scale-start", "1")
    assert means(command) == [3, 3]


@on_sqlite
def test_our_own_export_of_everyone_is_read_as_the_counted_main_trials(imported, command):
    imported(
        "participant,item,rating,kind,status\nP002,x,1,main,counted\nP002,y,2,main,counted\n"
        "P002,wug,6,practice,counted\nP002,x,6,check,counted\nP002,z,6,filler,counted\n"
        "P003,x,6,main,excluded\nP004,x,6,main,in progress\nP005,x,6,main,surplus\n"
    )
    assert means(command) == [1, 2]
    assert (
        rows_of(command("study", "responses", "mine", "--all").stdout)[0]["participant"] == "P002"
    )

"""The limit for an answer's cost: Flask handlers that do nothing but commit one row."""

import os
import threading
from pathlib import Path

from flask import Flask, request
from sqlalchemy import create_engine, event
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

folder = Path(os.environ["WORDLIKENESS_DATA"])
folder.mkdir(exist_ok=True)
engine = create_engine(f"sqlite:///{folder}/bare.sqlite", connect_args={"timeout": 60})
one_writer = threading.Lock()
app = Flask(__name__)


class Base(DeclarativeBase):
    pass


class Row(Base):
    __tablename__ = "row"
    id: Mapped[int] = mapped_column(primary_key=True)
    answer: Mapped[str]


@event.listens_for(engine, "connect")
def be_as_durable(connection, _record):
    connection.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        "CREATE TABLE IF NOT EXISTS row (id INTEGER PRIMARY KEY, answer TEXT)"
    )


@app.get("/healthz")
def healthz():
    return "ok"


@app.post("/orm/answers")
def through_sqlalchemy():
    with one_writer, Session(engine) as session, session.begin():
        session.add(Row(answer=next(request.form.values())))
    return "", 204


@app.post("/driver/answers")
def through_sqlite3():
    with one_writer:
        connection = engine.raw_connection()
        connection.cursor().execute(
            "INSERT INTO row (answer) VALUES (?)", [next(request.form.values())]
        )
        connection.commit()
        connection.close()
    return "", 204

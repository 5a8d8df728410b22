import gzip
import json
import tempfile
from datetime import timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.files import json_stream
from analysis.logs.loading import CSV_NOTE, load_log
from analysis.logs.sources import Source, find_sources
from models.errors import SimmerError
from tests.chatfiles import (
    CALM,
    CHANNEL,
    FIGHT,
    START,
    chat,
    csv_export,
    exported,
    json_export,
    native,
    user,
)

SAID = chat(CALM + FIGHT, seconds=20)
TEXTS = [message.text for message in SAID]
MINUTES = "%d/%m/%Y %H:%M"


def load(files):
    return load_log([Source.of(name, text.encode()) for name, text in files.items()])


def messages(files):
    with load(files) as log:
        return list(log.messages())


def jsonl(*rows):
    keys = ("id", "channel", "author", "time", "text", "reply_to")
    return "\n".join(json.dumps(dict(zip(keys, row, strict=False))) for row in rows)


def test_a_native_log_is_put_in_order_of_time():
    got = messages({"a.jsonl": native(reversed(SAID))})
    assert [(m.author, m.time, m.text) for m in got] == [
        (m.author, m.time.timestamp(), m.text) for m in SAID
    ]


def test_an_id_counts_once_in_a_channel_and_other_text_is_an_edit():
    rows = [(1, "a", "ana", 9, "edited"), (1, "a", "ana", 1, "hi"), ("1", "a", "ana", 2, "hi")]
    with load({"a.jsonl": jsonl(*rows, (1, "b", "ana", 3, "hi"))}) as log:
        first, elsewhere, edit = log.messages()
        assert first.id == edit.id != elsewhere.id
        assert (log.line(first.id).id, log.line(first.id).edits) == ("1", ("edited",))
        assert (log.counts, log.left_out) == ({"a": 1, "b": 1}, {"repeated": 1})


@pytest.mark.parametrize(
    ("text", "reply_to", "target"),
    [
        ("@Ana no", 2, "Big Bob"),
        ("@ANA, no", 99, "ana"),
        ("@big bob: no", None, "Big Bob"),
        ("<@42> no", None, "42"),
        ("@lurker no", None, "lurker"),
        ("write to me@ana.example", None, None),
    ],
)
def test_the_target_is_whoever_is_answered_or_else_mentioned(text, reply_to, target):
    rows = [(1, "a", "ana", 1, "hi"), (2, "a", "Big Bob", 2, "hi"), (2, "b", "dan", 2, "hi")]
    got = messages({"a.jsonl": jsonl(*rows, (3, "a", "cat", 3, text, reply_to))})
    assert got[-1].target == target


def test_a_json_export_gives_what_the_live_bot_would_see():
    wolf = user("wolf", nickname="Dumb Old Wolf")
    export = [
        exported(SAID[0], content="\ud83d hi"),
        exported(SAID[1], type="GuildMemberJoin"),
        exported(SAID[2], author=user("mee", isBot=True)),
        exported(SAID[3], content="hi @Dumb Old Wolf, @Cat", mentions=[user("cat"), wolf]),
        exported(SAID[5], type="Reply", reference={"messageId": "1"}),
        exported(SAID[7], reference={"messageId": "1", "type": "Forward"}),
    ]
    with load({"a.json": json_export(export, type="GuildPublicThread", categoryId="5")}) as log:
        first, mention, reply, forward = log.messages()
        assert log.left_out == {"from bots": 1, "from the system": 1}
        assert (first.server, first.channel, first.parent) == ("7", CHANNEL, "5")
        assert log.name(first.author) == "Ana"
        assert (mention.target, reply.target, forward.target) == (wolf["id"], first.author, None)
        assert "Dumb" not in mention.text
        assert "Dumb" in log.line(mention.id).text


@pytest.mark.parametrize("chunk", [1, 7, 100])
def test_json_reads_the_same_wherever_a_chunk_ends(monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "CHUNK", chunk)
    export = json_export(SAID)[:-1] + ', "messageCount": 12345}'
    assert [m.text for m in messages({"a.json": export})] == TEXTS


@pytest.mark.parametrize(
    "dates", ["%d.%m.%Y %H:%M", MINUTES, "%m/%d/%Y %I:%M %p", "%d-%b-%y %I:%M %p"]
)
@pytest.mark.parametrize("delimiter", [";", "\t"])
def test_a_csv_from_a_spreadsheet_reads_as_a_clean_one(dates, delimiter):
    header, rest = csv_export(SAID, dates, delimiter).split("\r\n", 1)
    saved = f"\ufeffOur chat\r\n\r\n{header.upper()} \r\n{delimiter * 5}\r\n{rest}"
    with load({"a.csv": saved}) as log:
        assert list(log.messages()) == messages({"a.csv": csv_export(SAID, "%Y-%m-%d %H:%M")})
        assert [m.text for m in log.messages()] == TEXTS
        assert CSV_NOTE in log.notes


@given(st.integers(1, 10), st.integers(1, 10), st.booleans(), st.booleans())
def test_overlapping_exports_count_once_and_keep_their_order(one, other, as_json, backwards):
    early, late = SAID[: max(one, other)], SAID[min(one, other) - 1 :]
    files = {
        f"S - general [{CHANNEL}].csv": csv_export(early, MINUTES),
        f"S - general [{CHANNEL}] (after 2024-03-25).csv": csv_export(late, MINUTES),
    }
    if as_json:
        files = {"a.json": json_export(early), "b.json": json_export(late)}
    got = messages(dict(reversed(files.items())) if backwards else files)
    assert [(m.channel, m.text) for m in got] == [(CHANNEL, text) for text in TEXTS]


def test_renamed_csv_files_that_overlap_are_one_channel():
    parts = {"c.csv": SAID[6:], "a.csv": SAID[:5], "b.csv": SAID[2:9]}
    got = messages({name: csv_export(part, MINUTES) for name, part in parts.items()})
    assert [m.text for m in got] == TEXTS
    assert len({m.channel for m in got}) == 1


def test_a_csv_in_local_time_joins_the_json_that_it_overlaps():
    said = chat(CALM + FIGHT, 60)
    local = [m._replace(time=m.time.astimezone(timezone(timedelta(hours=5.5)))) for m in said]
    got = messages({"a.csv": csv_export(local[3:], MINUTES), "b.json": json_export(said[:7])})
    assert [(m.channel, m.author, m.time) for m in got] == [
        (CHANNEL, user(m.author)["id"], m.time.timestamp()) for m in said
    ]


def test_a_flood_and_a_cross_post_are_not_overlaps():
    flood = chat([("ana", "spam")] * 3, 1)
    files = {"a.csv": csv_export(flood, MINUTES), "a [part 2].csv": csv_export(flood, MINUTES)}
    assert len(messages(files)) == 3
    other = chat([CALM[0], ("dan", "hello"), ("eve", "hey"), ("dan", "bye")], 20)
    got = messages({"a.csv": csv_export(SAID, MINUTES), "b.csv": csv_export(other, MINUTES)})
    assert len(got) == len(SAID) + len(other)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.html", "<!DOCTYPE html><html>", "HTML or text export.*JSON.*CSV"),
        ("a.txt", "=" * 62 + "\nGuild: x\n", "HTML or text export.*JSON.*CSV"),
        ("a.jsonl", jsonl((1, "a", "b", 1, "x"), (2, "a", None, 1, "x")), "line 2: `author` is"),
        ("a.jsonl", jsonl((1, "a", "b", 1, "x" * 100_001)), "line 1: `text` has 100,001"),
        ("a.csv", csv_export(SAID).replace("19:53:20", "soon"), "line 3: `date` is"),
        ("a.json", json_export([exported(SAID[0], author=None)]), "line 12: .*`author`"),
        ("a.json", json_export(SAID).replace('"Default"', "oops"), "line 14: the JSON is broken"),
        ("a.json", json_export(SAID)[:-9], r"line \d+: the JSON is broken or cut short"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_named_with_its_fault(name, content, message):
    with pytest.raises(SimmerError, match=f"^{name}.*{message}"):
        load({name: content})


def test_a_folder_gives_its_logs_but_not_its_attachments(tmp_path):
    (tmp_path / "old" / "a.json_Files").mkdir(parents=True)
    (tmp_path / "old" / "a.json_Files" / "settings.json").write_text("[")
    (tmp_path / "old" / "a.JSON.gz").write_bytes(gzip.compress(json_export(SAID).encode()))
    (tmp_path / "empty.csv").touch()
    (tmp_path / "header.csv").write_text(csv_export([]))
    (tmp_path / "b.html").touch()
    sources, (note,) = find_sources([tmp_path, Path("empty.csv")])
    with load_log(sources) as log:
        assert (len(sources), log.counts.total(), log.period[0]) == (3, 10, START.timestamp())
    assert "HTML or text files skipped" in note


def test_no_text_is_readable_on_disk_and_nothing_is_left(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with load({"a.jsonl": native(SAID)}):
        stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*.db"))
        assert len(stored) > 4096
        assert b"worthless" not in stored
    with pytest.raises(SimmerError):
        load({"a.jsonl": "{"})
    assert not list(tmp_path.iterdir())

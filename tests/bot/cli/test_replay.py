import json
from pathlib import Path

import pytest

from tests.chatfiles import CALM, CHANNEL, FIGHT, START, chat, csv_export, json_export, native, user

SAID = chat(CALM + FIGHT)


def incidents(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_fight_is_one_incident_under_the_logs_own_ids(simmer, tmp_path):
    calm = native(chat([("dan", text) for _, text in CALM * 3]), "quiet")
    (incident,) = incidents(simmer("replay", "-", "--json", stdin=calm + native(SAID[::-1])))
    assert (incident["kind"], incident["channel"]) == ("conflict", "general")
    assert incident["opened_by"] in [str(message.id) for message in SAID[len(CALM) :]]
    assert {"ana", "bob"} <= set(incident["participants"])
    assert not (tmp_path / "data").exists()


def test_a_folder_of_overlapping_exports_gives_one_incident_and_a_report(simmer):
    Path("exports").mkdir()
    Path("exports/a.json").write_text(json_export(SAID[:8]))
    Path("exports/b.csv").write_text(csv_export(SAID[2:]), "utf-8", newline="")
    result = simmer("replay", "exports", "--json", "--sensitivity", "high", "--report", "r.html")
    (incident,) = incidents(result)
    assert (incident["channel"], incident["channel_name"]) == (CHANNEL, "general")
    assert incident["names"][user("bob")["id"]] == "Bob"
    assert "CSV does not mark bots" in result.stderr
    assert "10 messages in 1 channel. Left out: 6 repeated." in result.stderr
    assert FIGHT[-1][1] in Path("r.html").read_text("utf-8")


def test_the_option_that_an_ambiguous_date_names_settles_it(simmer):
    said = chat(FIGHT, start=START.replace(day=4))
    Path("a.csv").write_text(csv_export(said, "%d/%m/%Y %H:%M"), newline="")
    refused = simmer("replay", "a.csv")
    assert refused.returncode == 1
    assert "--date-order dmy" in refused.stderr
    (incident,) = incidents(simmer("replay", "a.csv", "--json", "--date-order", "dmy"))
    assert incident["opened_at"].startswith("2024-03-04")


def test_members_text_does_nothing_to_the_terminal(simmer):
    said = chat([(f"[red]{author}\x1b[2J", f"{text} [/bold]\x07") for author, text in FIGHT])
    shown = simmer("replay", "-", stdin=native(said, "\x1b]0;title")).stdout
    assert "[red]ana" in shown
    assert "[/bold]" in shown
    assert "1 incident at normal" in shown
    assert not {"\x1b", "\x07"} & set(shown)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.json"], "no file or folder missing.json"),
        (["a.jsonl", "--report", "a.jsonl"], "must end in .html"),
        (["a.jsonl", "--report", "nowhere/r.html"], "Cannot write nowhere/r.html"),
    ],
)
def test_a_mistaken_path_is_one_sentence_and_loses_nothing(simmer, arguments, message):
    Path("a.jsonl").write_text(native(SAID))
    result = simmer("replay", *arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
    assert Path("a.jsonl").read_text() == native(SAID)


def test_the_demo_is_quiet_on_banter_and_alerts_on_the_quarrel(simmer, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")  # its emoji must not trip a narrow terminal
    shown = simmer("demo").stdout
    assert "model-written" in shown
    assert "banter in #gaming: 0 alerts" in shown
    assert "The moderators get 1 alert" in shown
    assert "Conflict in #builds" in shown
    assert "angrier than usual" in shown

"""Measures `simmer replay` on a long log: its peak memory, and its speed against `simmer score`.

    python -m benchmarks.replay --messages 1000000

The log is real conversations, repeated under new ids and spread over many channels and members.
"""

import csv
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, NamedTuple

import typer
from rich.table import Table

from analysis.files.tables import read_rows
from benchmarks.common import DATA, Data, console

CHANNELS, MEMBERS = 40, 50_000
START, SECONDS_BETWEEN = 1_700_000_000, 900
MOST_MEGABYTES, LEAST_SHARE = 500, 0.8

_READ_ONLY = """
import sys
from pathlib import Path
from analysis.logs.loading import load_log
from analysis.logs.sources import find_sources
with load_log(find_sources([Path(sys.argv[1])])[0]) as log:
    print(sum(1 for _ in log.messages()))
"""
SCORE_SAMPLE = 100_000
"""`score` keeps no state, so its speed is taken on the start of the log."""


class Usage(NamedTuple):
    """What a process took."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def _messages(data: Path, count: int) -> Iterator[dict[str, Any]]:
    """Yield conversations one after another; they overlap in time, so the log needs sorting."""

    def endless() -> Iterator[dict[str, Any]]:
        dice = random.Random(0)
        files = cycle([data / "escalation" / "tune.jsonl.gz"])
        rows = (row for path in files for row in read_rows(path, ["messages"]))
        for number, row in enumerate(rows):
            said, previous = row.values["messages"], None
            members = {m["author"]: f"member{dice.randrange(MEMBERS)}" for m in said}
            for message in said:
                own = str(dice.getrandbits(62))
                yield {
                    "id": own,
                    "channel": str(10**17 + number % CHANNELS),
                    "author": members[message["author"]],
                    "time": START + number * SECONDS_BETWEEN + message["time"] - said[0]["time"],
                    "text": message["text"],
                    "reply_to": previous if dice.random() < 0.1 else None,
                }
                previous = own

    return islice(endless(), count)


def _write_exports(log: Path, folder: Path, form: str) -> None:
    """Write the native log again as DiscordChatExporter's files, one for each channel."""
    folder.mkdir()
    files = {}
    for row in read_rows(log, []):
        message, channel = row.values, row.values["channel"]
        when, author = datetime.fromtimestamp(message["time"], UTC).isoformat(), message["author"]
        if is_first := channel not in files:
            path = folder / f"Server - chat [{channel}].{form}"
            files[channel] = path.open("w", encoding="utf-8", errors="replace", newline="")
        if form == "csv":
            rows = [("Author", "Date", "Content"), (author, when, message["text"])]
            csv.writer(files[channel]).writerows(rows[not is_first :])
            continue
        exported = {
            "id": message["id"],
            "type": "Reply" if message["reply_to"] else "Default",
            "timestamp": when,
            "content": message["text"],
            "author": {"id": author, "name": author, "nickname": author, "isBot": False},
            "reference": {"messageId": message["reply_to"]},
        }
        start = f'{{"channel": {{"id": "{channel}"}}, "messages": [' if is_first else ","
        files[channel].write(start + json.dumps(exported, indent=2))
    for file in files.values():
        file.write("" if form == "csv" else "]}")
        file.close()


def _run(*arguments: str | Path) -> Usage:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)  # noqa: S603
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(process.returncode)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def main(
    messages: Annotated[int, typer.Option(min=1)] = 1_000_000,
    form: Annotated[Literal["native", "json", "csv"], typer.Option("--format")] = "native",
    model: Annotated[bool, typer.Option(help="--no-model only reads and merges.")] = True,
    data: Data = DATA,
) -> None:
    """Print each command's speed and peak memory, and fail if `replay` misses a target."""
    with TemporaryDirectory() as folder:
        log = source = Path(folder, "log.jsonl")
        with log.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(message) + "\n" for message in _messages(data, messages))
        if form != "native":
            _write_exports(log, source := Path(folder, "exports"), form)
        if model:
            sample, count = Path(folder, "sample.jsonl"), min(messages, SCORE_SAMPLE)
            with log.open("rb") as file:
                sample.write_bytes(b"".join(islice(file, count)))
            seconds, cpu_seconds, megabytes = _run("-m", "bot", "score", sample)
            scale = messages / count
            runs = {
                "score": Usage(seconds * scale, cpu_seconds * scale, megabytes),
                "replay": _run("-m", "bot", "replay", "--json", source),
            }
        else:
            runs = {"read and merge": _run("-c", _READ_ONLY, source)}
    table = Table(f"{messages:,} messages, {form}", "a second", "a CPU second", "peak MB", box=None)
    for name, (seconds, cpu_seconds, megabytes) in runs.items():
        table.add_row(
            name, f"{messages / seconds:,.0f}", f"{messages / cpu_seconds:,.0f}", f"{megabytes:.0f}"
        )
    console.print(table)
    if model:
        score, replay = runs.values()
        share, cpu_share = score.seconds / replay.seconds, score.cpu_seconds / replay.cpu_seconds
        console.print(f"replay runs at {share:.0%} of score's speed ({cpu_share:.0%} by CPU time)")
        if share < LEAST_SHARE or replay.megabytes >= MOST_MEGABYTES:
            raise SystemExit(f"The targets are {LEAST_SHARE:.0%} and under {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    typer.run(main)

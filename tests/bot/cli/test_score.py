import json
import subprocess
import sys
from pathlib import Path

import pytest

from bot.cli.piping import bursts
from models.errors import SimmerError
from models.signals import as_record

COMMAND = [sys.executable, "-m", "bot", "score", "-"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_each_text_gets_its_signals_in_order(simmer, pool):
    texts = ["thank you so much!", "", "you are an idiot", "https://example.com"] * 20
    result = simmer("score", "-", stdin="".join(json.dumps({"text": t}) + "\n" for t in texts))
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert records == json.loads(json.dumps([as_record(s) for s in pool.score(texts)]))
    assert [record["scored"] for record in records[:4]] == [True, False, True, False]
    assert (result.returncode, result.stderr) == (0, "")


def test_a_broken_row_is_named_after_the_rows_before_it_are_scored(simmer):
    Path("a.csv").write_text("ID;Text\n7;hello there\n8;one;too many\n")
    result = simmer("score", "a.csv")
    assert json.loads(result.stdout)["id"] == "7"
    assert result.returncode == 1
    assert result.stderr.startswith("a.csv, line 3: ")


def test_a_slow_pipe_is_answered_line_by_line_until_its_reader_leaves():
    with subprocess.Popen(COMMAND, bufsize=0, **PIPES) as process:
        for number in range(2):
            process.stdin.write(b'{"id": %d, "text": "hello there"}\n' % number)
            assert json.loads(process.stdout.readline())["id"] == number
        process.stdout.close()
        process.stdin.write(b'{"text": "anyone there?"}\n')
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_bursts_keep_every_item_and_then_fail():
    def items():
        yield from range(2000)
        raise SimmerError("broken")

    got = []
    with pytest.raises(SimmerError, match="broken"):
        got.extend(item for burst in bursts(items()) for item in burst)
    assert got == list(range(2000))

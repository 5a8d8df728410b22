"""A `simmer` process, and a look into its database from outside."""

import asyncio
import os
import re
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path

from analysis.store.database import DATABASE_FILE, connect
from analysis.store.keys import KEY_FILE
from tests.standin import world

LONGEST_RUN = 300


@dataclass
class Bot:
    """A running `simmer`, whose standard error and output go to files."""

    process: asyncio.subprocess.Process
    log_file: Path

    @property
    def log(self):
        return self.log_file.read_text()

    @property
    def output(self):
        return self.log_file.with_suffix(".out").read_text()

    @property
    def has_ended(self):
        return self.process.returncode is not None

    @property
    def megabytes(self):
        """Return its resident memory now and at its peak. This needs Linux, as does the next."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return [int(re.search(rf"Vm{n}:\s*(\d+)", status)[1]) * 1024 / 1e6 for n in ("RSS", "HWM")]

    @property
    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    async def ended(self):
        return await asyncio.wait_for(self.process.wait(), LONGEST_RUN)


@asynccontextmanager
async def started(command, folder, name, environment):
    """Start a process with its settings and data under `folder`. Leaving is a `kill -9`."""
    log_file = folder / f"{name}.log"
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("SIMMER_")}
    environment = inherited | {
        "DISCORD_TOKEN": world.TOKEN,
        "SIMMER_CONFIG_DIR": str(folder / "settings"),
        "SIMMER_DATA_DIR": str(folder / "data"),
        **environment,
    }
    with log_file.open("w") as log, log_file.with_suffix(".out").open("w") as output:
        process = await asyncio.create_subprocess_exec(
            *command, stdout=output, stderr=log, env=environment, cwd=folder
        )
    try:
        yield Bot(process, log_file)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


def prelude(folder, code):
    """Return the environment that makes a process run some code first."""
    path = folder / "prelude.py"
    path.write_text(code)
    return {"STANDIN_PRELUDE": str(path)}


def database(folder):
    return closing(
        connect(folder / "data" / DATABASE_FILE, (folder / "settings" / KEY_FILE).read_text())
    )


def value(folder, sql, *values):
    """Return the first cell of a query's result."""
    with database(folder) as connection:
        return connection.execute(sql, values).fetchone()[0]


def counted(folder):
    """Count the messages that have been read."""
    return value(folder, "SELECT total(scored + unscored) FROM days")

"""Keeps a replayed log's scores, for its members' mood reports."""

from analysis.drift import WindowSize, average
from analysis.logs.chatlog import ChatLog
from analysis.messages import Mood, Reading
from analysis.reports.mood import FEWEST_MESSAGES, MoodReport, mood_report


class Members:
    """Lives in the log's temporary database, and goes with it."""

    def __init__(self, log: ChatLog) -> None:
        self._log, self._db = log, log.scratch.db
        self._db.execute(
            f"""CREATE TABLE readings (author, key, time, emotion, {", ".join(Mood._fields)},
            PRIMARY KEY (author, key)) WITHOUT ROWID"""
        )

    def add(self, reading: Reading) -> None:
        """Keep a reading, unless it is an edit of one already kept."""
        self._db.execute(
            "INSERT OR IGNORE INTO readings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (reading.author, int(reading.id), reading.time, reading.emotion, *reading.mood),
        )

    def names(self) -> dict[str, str]:
        """Name those who said enough for a report, in alphabetical order: this is no ranking."""
        query = "SELECT author FROM readings GROUP BY author HAVING count(*) >= ?"
        authors = self._db.execute(query, (FEWEST_MESSAGES,)).fetchall()
        named = ((author, self._log.name(author)) for (author,) in authors)
        return dict(sorted(named, key=lambda pair: pair[1].casefold()))

    def report(self, author: str, size: WindowSize, seconds: float | None) -> MoodReport | None:
        """Report on a member's last `seconds` against their earlier messages, or on all."""
        query = "SELECT * FROM readings WHERE author = ? ORDER BY time, key"
        readings = [
            Reading(str(key), "", "", author, time, Mood(*mood), emotion)
            for _, key, time, emotion, *mood in self._db.execute(query, (author,))
        ]
        since = readings[-1].time - seconds if readings and seconds else 0
        earlier = [reading.mood for reading in readings if reading.time < since]
        baseline = average(earlier) if len(earlier) >= FEWEST_MESSAGES else None
        return mood_report(readings[len(earlier) :], baseline, size)

"""All that is stored about one member of one server, as a file for them."""

import asyncio
import gzip
import json
from dataclasses import asdict
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

from analysis.detection.tracks import TrackKey
from analysis.messages import Reading
from analysis.store.store import Store

LARGEST_PLAIN = 1_000_000


def _iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat()


def _lines(readings: list[Reading]) -> bytes:
    records = (
        {
            **{k: v for k, v in asdict(r).items() if k not in ("mood", "server", "author")},
            **r.mood._asdict(),
            "time": _iso(r.time),
        }
        for r in readings
    )
    return ",\n".join(map(json.dumps, records)).encode()


async def _incidents(store: Store, server: int, member: int) -> list[dict[str, Any]]:
    """List the member's own part in each incident, and nobody else's."""
    own, parts = str(member), []
    for case_id, _ in await store.cases.listed(server, member):
        if (case := await store.cases.get(server, case_id)) and (incident := case.incident):
            parts.append(
                {
                    "opened": _iso(incident.opened_at),
                    "kind": incident.kind,
                    "part": "target" if own in incident.targets else "participant",
                    "your_messages": [e.id for e in incident.evidence if e.author == own],
                }
            )
    return parts


async def export_member(store: Store, server: int, member: int) -> tuple[str, bytes]:
    """Return a JSON file's name and bytes. A large one is compressed."""
    key = TrackKey(str(server), "member", str(member))
    baseline = (await store.baselines([key])).get(key)
    head = {
        "server": str(server),
        "member": str(member),
        "opted_out": store.servers.has_opted_out(server, member),
        "baseline": baseline and {"messages": baseline.count, **baseline.mood._asdict()},
        "incidents": await _incidents(store, server, member),
    }
    packed, separator = BytesIO(), b""
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6) as file:
        file.write(f'{json.dumps(head)[:-1]}, "messages": [\n'.encode())
        async for page in store.readings.pages(server, member=member):
            await asyncio.to_thread(file.write, separator + await asyncio.to_thread(_lines, page))
            separator = b",\n"
        file.write(b"\n]}\n")
        size = file.tell()
    if size > LARGEST_PLAIN:
        return "simmer-export.json.gz", packed.getvalue()
    return "simmer-export.json", gzip.decompress(packed.getvalue())

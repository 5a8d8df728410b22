"""What the bot sends, against Discord's OpenAPI description (github.com/discord/discord-api-spec).

The description is not in this repository: name its `openapi.json` in DISCORD_OPENAPI.
"""

import json
import os
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.chats import CALM, THREAT

BESIDE = Path(__file__).parents[4] / "shared" / "discord" / "openapi.json"
SPEC = Path(os.environ.get("DISCORD_OPENAPI") or BESIDE).absolute()

pytestmark = pytest.mark.skipif(not SPEC.exists(), reason="DISCORD_OPENAPI names no file")


def validator(spec, request):
    paths = sorted(spec["paths"], key=lambda path: path.count("{"))
    path = next(p for p in paths if re.fullmatch(re.sub(r"{\w+}", "[^/]+", p), request.path))
    body = spec["paths"][path][request.method.lower()]["requestBody"]
    schema = body["content"]["application/json"]["schema"]
    return path, Draft202012Validator(schema | {"components": spec["components"]})


def with_string_ids(body):
    """discord.py sends these ids as numbers, which Discord's documentation allows."""
    quoted = re.sub(
        r'("(?:id|message_id|channel_id|guild_id)": )(\d+)', r'\1"\2"', json.dumps(body)
    )
    return json.loads(re.sub(r'("roles": \[)(\d+)', r'\1"\2"', quoted))


async def test_every_kind_of_request_fits_the_description(fresh):
    scene, mod = fresh, fresh.mod
    await scene.manager.click((await scene.set_up()).response, label="Post a test card")
    await scene.chat(scene.ann, CALM)
    await scene.fight()
    await scene.fight(lines=[THREAT])
    card = scene.cards[-1]
    await mod.select((await mod.click(card, label="Slow mode")).response, ["30:600"])
    whom = await mod.click(card, label="Time out")
    await mod.click((await mod.select(whom.response, [str(scene.ann.id)])).response, label="1 hour")
    for command in ("pulse", "scan", "incidents", "privacy"):
        await mod.slash(scene.general, command)
    await mod.slash(scene.general, "mood", member=scene.ann)
    await mod.slash(scene.general, "analyze", text="Hello. Go away!")
    for command in ("status", "sensitivity", "settings"):
        await scene.manage(command)

    spec, routes = json.loads(SPEC.read_bytes()), set()
    # Media channels are in Discord's documentation, which prevails, but not in the description.
    spec["components"]["schemas"]["ChannelTypes"]["oneOf"].append({"const": 16})
    for request in scene.env.http_requests:
        if request.method != "GET":
            path, check = validator(spec, request)
            check.validate(with_string_ids(request.json))
            routes.add((request.method, path))
    assert len(routes) == 7

import logging

import pytest
import simcord

from tests.bot.discord.harness import Scene, new_bot
from tests.bot.discord.limits import check_limits


@pytest.fixture
async def fresh(pool, caplog):
    """A server that has invited the bot. Every message sent in a test is checked afterwards."""
    env = simcord.Env(new_bot(pool), settle_timeout=30)
    await env.start()
    scene = Scene(env, pool)
    await env.settle()
    yield scene
    try:
        await scene.stop()
    finally:
        await env.shutdown()
    env.raise_errors()
    faults = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert [record.getMessage() for record in faults] == []
    for request in env.http_requests:
        if request.method in ("POST", "PATCH") and "/messages" in request.path:
            check_limits(request.json)
        if request.path.endswith("/callback"):
            body = request.json
            assert body["type"] == 6 or (body["type"], body["data"]["flags"]) == (5, 64)


@pytest.fixture
async def scene(fresh):
    """A server that is set up."""
    await fresh.set_up()
    return fresh

"""Export, erasure, opting out, and leaving a server."""

import json

from analysis.detection.tuning import HORIZON
from tests.bot.discord.harness import text_of
from tests.chats import CALM, WORSE


async def press(scene, member, *labels):
    result = await member.slash(scene.general, "privacy")
    for label in labels:
        result = await member.click(result.response, label=label)
    return result


async def dump(scene):
    """Return every row of every table, as text."""
    tables = await scene.rows("SELECT name FROM sqlite_schema WHERE type = 'table'")
    return {name: str(await scene.rows(f"SELECT * FROM {name}")) for (name,) in tables}


async def naming(scene, thing):
    return {table for table, rows in (await dump(scene)).items() if str(thing.id) in rows}


async def test_privacy_says_what_is_kept_and_what_erasing_leaves(scene):
    await scene.chat(scene.ann, CALM)
    told = text_of(await press(scene, scene.ann))
    for part in ("6 messages", "30 days", "never stored", "cards already posted", "backups"):
        assert part in told


async def test_an_export_holds_a_members_own_scores_and_no_text(scene):
    await scene.chat(scene.ann, CALM * 2)
    await scene.fight()
    (file,) = (await press(scene, scene.ann, "Export")).response.attachments
    exported = json.loads(await file.read())
    assert len(exported["messages"]) == 14
    assert exported["baseline"]["messages"] > 0
    assert len(exported["incidents"][0]["your_messages"]) == 2
    assert "idiot" not in str(await dump(scene)) + str(exported)


async def test_erasing_asks_first_and_leaves_an_open_incident_alone(scene):
    await scene.chat(scene.ann, CALM * 2)
    await scene.fight()
    card = text_of(scene.card)
    await press(scene, scene.ann, "Erase", "Cancel")
    assert await scene.stored(scene.ann) == 14
    assert "14 messages" in text_of(await press(scene, scene.ann, "Erase", "Erase my history"))
    assert await naming(scene, scene.ann) == {"cases"}
    assert await scene.stored(scene.bob) == 2
    assert text_of(scene.card) == card
    await scene.fight(lines=WORSE)
    assert "8 hostile messages" in text_of(scene.card)


async def test_erasing_covers_a_closed_incident_but_not_its_card(scene):
    await scene.fight()
    await scene.restart(after=2000)
    await press(scene, scene.ann, "Erase", "Erase my history")
    assert await naming(scene, scene.ann) == set()
    await scene.mod.click(scene.card, label="Resolve")
    assert "`ann`" in scene.card.content
    assert "resolved" in scene.card.content


async def test_opting_out_keeps_no_history_but_is_no_licence(scene):
    await scene.chat(scene.ann, CALM)
    await press(scene, scene.ann, "Opt out", "Erase and opt out")
    await scene.restart()
    await scene.chat(scene.ann, CALM * 2)
    await scene.fight()
    assert "`ann`" in scene.card.content
    assert "opted out" in text_of(await scene.mod.slash(scene.general, "mood", member=scene.ann))
    assert "no history" in text_of(
        await scene.mod.slash(scene.general, "incidents", member=scene.ann)
    )
    assert await naming(scene, scene.ann) == {"cases", "opt_outs"}
    await scene.restart(after=2000)
    await scene.restart(after=HORIZON)
    assert await naming(scene, scene.ann) == {"opt_outs"}
    await press(scene, scene.ann, "Opt back in")
    await scene.chat(scene.ann, CALM)
    assert await scene.stored(scene.ann) == len(CALM)


async def test_a_server_can_turn_history_off(scene):
    await scene.chat(scene.ann, CALM * 2)
    warning = await scene.manage("settings", history=False)
    assert await scene.stored() == 12
    await scene.manager.click(warning.response, label="Turn off and erase")
    await scene.chat(scene.ann, CALM * 2)
    assert await naming(scene, scene.ann) == set()
    assert "keeps no history" in text_of(await scene.ann.slash(scene.general, "mood"))
    assert "of 24 messages" in text_of(await scene.mod.slash(scene.general, "pulse"))
    await scene.fight()
    assert len(scene.cards) == 1


async def test_an_outage_keeps_a_servers_data_and_removal_erases_it(scene):
    await scene.fight()
    scene.backend.emit("GUILD_DELETE", {"id": str(scene.guild.id), "unavailable": True})
    await scene.wait(10)
    await scene.bot.on_ready()
    assert await scene.stored() == 4
    scene.backend.remove_guild(scene.guild.id)
    await scene.wait(10)
    assert await naming(scene, scene.guild) == set()


async def test_a_removal_while_the_bot_was_down_erases_too(scene):
    await scene.fight()
    await scene.restart(meanwhile=lambda: scene.backend.remove_guild(scene.guild.id))
    assert await naming(scene, scene.guild) == set()

"""Which messages count."""

import discord

from tests.bot.discord.harness import text_of
from tests.chats import CALM, FIGHT, THREAT


async def test_nothing_from_before_setup_is_read(fresh):
    await fresh.fight()
    await fresh.set_up()
    await fresh.restart(after=5)
    assert await fresh.stored() == 0
    assert fresh.posts == []


async def test_voice_chat_threads_and_forum_posts_are_watched(scene):
    voice, forum = scene.guild.create_voice_channel("v"), scene.guild.create_forum_channel("f")
    for channel in (voice, await scene.thread(scene.general), await scene.thread(forum)):
        await scene.ann.send(channel, CALM[0])
    assert await scene.stored() == 3


async def test_ignoring_a_category_covers_its_channels_and_threads_at_once(scene):
    category = scene.guild.create_category("venting")
    channel = scene.guild.create_text_channel("vent", category=category)
    thread = await scene.thread(channel)
    await scene.manage("ignore", channel=category)
    await scene.fight(channel)
    await scene.fight(thread)
    assert await scene.stored() == 0
    assert "still left out" in text_of(await scene.manage("unignore", channel=channel))
    await scene.manage("unignore", channel=category)
    await scene.fight(thread)
    assert thread.mention in scene.card.content


async def test_ignoring_a_channel_or_a_role(scene):
    actors = scene.guild.create_role("Actors")
    actor, stage = scene.member("actor", actors), scene.guild.create_text_channel("stage")
    await scene.manage("ignore", channel=stage, role=actors)
    await actor.send(scene.general, THREAT)
    await scene.ann.send(await scene.thread(stage), THREAT)
    assert await scene.stored() == 0
    assert actors.mention in text_of(await scene.manage("settings"))
    assert "Choose a channel" in text_of(await scene.manage("ignore"))


async def test_bots_webhooks_system_messages_dms_and_the_alert_channel_are_left_out(scene):
    robot = scene.guild.add_member(scene.env.create_user("robot", bot=True))
    await robot.send(scene.general, THREAT)
    await scene.guild.create_webhook(scene.general).send(THREAT)
    scene.backend.create_thread(scene.general.id, THREAT, scene.ann.id)
    await scene.ann.send_dm(THREAT)
    await scene.mod.send(scene.alerts, THREAT)
    assert await scene.stored() == 0
    assert scene.posts == []


async def test_forwarded_text_is_not_the_forwarders(scene):
    await scene.mod.forward(await scene.mod.send(scene.alerts, THREAT), scene.general)
    assert await scene.stored() == 0
    assert scene.posts == []


async def test_a_pin_is_no_edit_but_an_edit_into_a_threat_counts_once(scene):
    pinner = scene.member("p", scene.guild.create_role("P", permissions=discord.Permissions(8)))
    message = await scene.ann.send(scene.general, CALM[0])
    before = await scene.rows("SELECT * FROM readings")
    await scene.restart(after=30)
    await pinner.set_pinned(message, True)
    assert await scene.rows("SELECT * FROM readings") == before
    await scene.ann.edit(message, THREAT)
    await scene.ann.edit(message, CALM[1])
    await scene.wait(10)
    assert THREAT in text_of(scene.card)
    assert await scene.rows("SELECT threat > 500 FROM readings") == [(1,)]
    assert await scene.rows("SELECT messages FROM hours") == [(1,)]


async def test_a_pluralkit_repost_counts_once_for_its_sender(scene):
    proxy, reposts = scene.guild.create_webhook(scene.general, "PluralKit"), []
    for line in FIGHT:
        original = await scene.ann.send(scene.general, f"k: {scene.bob.mention} {line}")
        reposts.append(await proxy.send(f"{scene.bob.mention} {line}", username="Kit"))
        await scene.ann.delete(original)
    await scene.wait(10)
    assert await scene.stored() == await scene.stored(scene.ann) == len(FIGHT)
    assert "`ann` sent 4 hostile messages" in text_of(scene.card)
    await scene.bob.send(scene.general, FIGHT[0], reply_to=reposts[-1])
    assert await scene.rows("SELECT target FROM readings WHERE author = ?", scene.bob.id) == [
        (scene.ann.id,)
    ]
    await scene.restart(after=30)
    await scene.mod.click(scene.card, label="Claim")
    assert "no longer available" not in text_of(scene.card)
    assert any(repost.jump_url in text_of(scene.card) for repost in reposts)

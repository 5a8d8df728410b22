"""The reports, and setting up."""

import re

import discord
import pytest

from analysis.live.queue import Arrival
from analysis.messages import Message
from analysis.store.readings import DAY
from tests.bot.discord.harness import HIDDEN, labels, text_of
from tests.chats import CALM, FIGHT, WORSE


def alt(result):
    (chart,) = result.response.attachments
    return chart.description


async def test_analyze_works_before_setup_and_from_the_message_menu(fresh):
    result = await fresh.ann.slash(fresh.general, "analyze", text="I love this! I hate you.")
    assert result.ephemeral
    assert "Drift is **1.00**" in text_of(result)
    assert "Emotion by sentence" in alt(result)
    said = await fresh.bob.send(fresh.general, " ".join(CALM * 6).replace(",", "."))
    assert "more" in text_of(await fresh.ann.context_menu(fresh.general, "Analyze tone", said))
    nothing = await fresh.ann.slash(fresh.general, "analyze", text="https://example.com")
    assert "nothing to judge" in text_of(nothing)


async def test_mood_compares_a_period_with_what_came_before(scene):
    assert "too little to tell" in text_of(await scene.ann.slash(scene.general, "mood"))
    await scene.chat(scene.ann, CALM * 3)
    await scene.restart(after=2 * DAY)
    await scene.chat(scene.ann, FIGHT + WORSE)
    report = await scene.ann.slash(scene.general, "mood", period=DAY)
    assert "These 8 messages read angrier than usual" in text_of(report)
    for part in ("valence", "arousal", "dominance", "usual", "anger"):
        assert part in alt(report)
    week = await scene.mod.context_menu(scene.general, "Mood report", scene.ann)
    assert "These 26 messages" in text_of(week)
    assert "Trend: escalating" in text_of(week)


async def test_members_cannot_use_the_moderators_commands(scene):
    for command in ("pulse", "scan", "incidents"):
        assert "for moderators" in text_of(await scene.ann.slash(scene.general, command))
    others = await scene.ann.context_menu(scene.general, "Mood report", scene.bob)
    assert "for moderators" in text_of(others)


async def test_a_command_override_does_not_stand_in_for_manage_server(scene):
    (group,) = [c for c in await scene.bot.tree.fetch_commands() if c.name == "simmer"]
    scene.guild.set_command_permissions(group, {scene.mods: True})
    assert "Manage Server" in text_of(await scene.mod.slash(scene.general, "simmer status"))


async def test_pulse_puts_the_channel_that_is_heating_up_first(scene):
    calm = scene.guild.create_text_channel("calm")
    await scene.chat(scene.ann, CALM * 2)
    await scene.chat(scene.ann, CALM * 2, calm)
    await scene.restart(after=3 * DAY + 5 * 3600)
    await scene.fight(await scene.thread(scene.general), FIGHT + WORSE)
    result = await scene.mod.slash(scene.general, "pulse")
    assert f"Hottest channels: {scene.general.mention} 40.0% of 20, escalating" in text_of(result)
    assert "5:00 UTC" in alt(result)
    assert "0 of 12" in text_of(await scene.mod.slash(scene.general, "pulse", channel=calm))


async def test_scan_finds_an_old_fight_with_progress_and_alerts_nobody(fresh):
    await fresh.chat(fresh.ann, CALM)
    await fresh.fight()
    await fresh.set_up()
    result = await fresh.mod.slash(fresh.general, "scan")
    assert "**1 incident** in 10 messages" in text_of(result)
    assert any("0 of 10" in (r.json["content"] or "") for r in fresh.requests("PATCH", "@original"))
    assert (fresh.posts, await fresh.stored()) == ([], 0)
    assert "No incidents" in text_of(await fresh.mod.slash(fresh.general, "scan", messages=1))


async def test_costly_commands_cool_down_for_each_member(scene):
    answers = [text_of(await scene.mod.slash(scene.general, "scan")) for _ in range(3)]
    assert ["Try again" in answer for answer in answers] == [False, False, True]
    assert "No incidents" in text_of(await scene.other_mod.slash(scene.general, "scan"))
    await scene.wait(61)
    assert "No incidents" in text_of(await scene.mod.slash(scene.general, "scan"))


async def test_a_command_is_acknowledged_and_answered_ahead_of_a_backlog(scene):
    ids = [str(thing.id) for thing in (scene.guild, scene.general, scene.ann)]
    for _ in range(400):
        message = Message(
            str(scene.backend.snowflake()), *ids, scene.env.now().timestamp(), CALM[0]
        )
        scene.bot.pipeline.queue.put(Arrival(message))
    with scene.env.time_context():
        scene.bot.pipeline.submit(Arrival(message))
    status = text_of(await scene.manage("status"))
    assert int(re.search(r"Backlog: (\d+) messages", status)[1]) > 0
    await scene.bot.pipeline.idle(60)


async def test_incidents_pages_through_cards(scene):
    await scene.fight()
    pair = (scene.member("cat"), scene.member("dan"))
    await scene.fight(scene.guild.create_text_channel("other"), WORSE, pair)
    first = await scene.mod.slash(scene.general, "incidents")
    assert "1 of 2" in text_of(first)
    assert "`cat`" in text_of(first)
    assert "Go to the card" in labels(first.response)
    second = await scene.mod.click(first.response, label="Next")
    assert "2 of 2" in text_of(second)
    assert "`ann`" in text_of(second)
    assert "1 of 1" in text_of(await scene.mod.slash(scene.general, "incidents", member=scene.ann))


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [("public", "Everyone can read"), ("muted", "lacks Attach Files"), ("role", "cannot ping")],
)
async def test_setup_refuses_what_would_not_work(fresh, fault, remedy):
    me, role = fresh.bot.user, fresh.guild.create_role("Quiet", mentionable=fault != "role")
    denied = {"attach_files": fault != "muted", "mention_everyone": False}
    await fresh.overwrite(fresh.alerts, me, role=False, view_channel=True, **denied)
    channel = fresh.general if fault == "public" else fresh.alerts
    assert remedy in text_of(await fresh.manage("setup", channel=channel, ping_role=role))
    assert "watches nothing" in text_of(await fresh.manage("status"))


async def test_setup_offers_a_test_card_and_a_notice(fresh):
    done = await fresh.set_up()
    assert "/privacy" in text_of(
        await fresh.manager.click(done.response, label="Notice for members")
    )
    await fresh.manager.click(done.response, label="Post a test card")
    assert "Test card" in fresh.card.content
    assert "test card" in text_of(await fresh.mod.click(fresh.card, label="Time out"))
    assert (fresh.pings, await fresh.rows("SELECT * FROM cases")) == ([], [])


async def test_sensitivity_applies_at_once_and_previews_each_level(scene):
    strict, others = scene.guild.create_text_channel("strict"), (scene.mod, scene.other_mod)
    await scene.manager.click((await scene.manage("sensitivity")).response, label="Low")
    await scene.manage("sensitivity", level="high", channel=strict)
    for line in FIGHT + WORSE:
        if not scene.cards:
            await scene.fight(lines=[line])
            await scene.fight(strict, [line], others)
    assert strict.mention in scene.card.content

    shown = text_of(await scene.manage("sensitivity"))
    assert "**Low**: 0 alerts (now set)" in shown
    assert "**High**: 2 alerts" in shown
    assert "**High**: 1 alert (now set)" in text_of(
        await scene.manage("sensitivity", channel=strict)
    )


async def test_a_large_servers_preview_is_scaled_up_from_its_latest_messages(scene, monkeypatch):
    monkeypatch.setattr("bot.discord.commands.manage.MOST_PREVIEWED", len(FIGHT))
    await scene.chat(scene.mod, CALM[:4] * 2)
    await scene.fight()
    shown = text_of(await scene.manage("sensitivity"))
    assert "latest 4 of 12 messages" in shown
    assert "**High**: 3 alerts" in shown


async def test_status_says_what_is_watched_and_what_is_not(scene):
    blind = scene.guild.create_text_channel("blind", overwrites={scene.bot.user: HIDDEN})
    ignored = scene.guild.create_text_channel("ignored")
    await scene.manage("ignore", channel=ignored)
    await scene.chat(scene.ann, [*CALM[:3], "https://example.com"])
    status = text_of(await scene.manage("status"))
    assert f"with their threads (1): {scene.general.mention}" in status
    assert f"lacks View Channel (1): {blind.mention}" in status
    assert f"Ignored (1): {ignored.mention}" in status
    assert "4 messages read, 25% of them unscored" in status


async def test_status_fits_a_server_with_hundreds_of_channels(scene):
    for n in range(150):
        scene.guild.create_text_channel(f"open{n}")
        scene.private_channel(f"closed{n}", scene.manager)
    assert "more" in text_of(await scene.manage("status"))


async def test_only_one_privileged_intent_is_asked_for(fresh):
    assert fresh.bot.intents == discord.Intents(
        guilds=True, guild_messages=True, message_content=True
    )

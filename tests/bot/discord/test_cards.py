"""What a card shows, when it is edited, and who is pinged."""

import discord

from bot.discord.alerts.policy import FLOOD_SECONDS, FLOOD_THREATS
from tests.bot.discord.harness import labels, text_of
from tests.chats import CALM, FIGHT, THREAT, WORSE


def quotes(card):
    return [field.value for field in card.embeds[0].fields if field.name.startswith("Message")]


async def test_calm_chat_is_stored_and_raises_nothing(scene):
    await scene.chat(scene.ann, CALM)
    await scene.wait(10)
    assert await scene.stored() == len(CALM)
    assert scene.posts == []


async def test_a_card_says_what_where_who_and_why(scene):
    said = await scene.fight()
    card, shown = scene.card, text_of(scene.card)
    assert "Conflict" in card.embeds[0].title
    assert scene.general.mention in card.content
    for member in (scene.ann, scene.bob):
        assert f"`{member.name}` `{member.id}`" in card.content
    assert "4 hostile messages" in shown
    assert sum(line in shown for line in FIGHT) == 3
    assert sum(message.jump_url in shown for message in said) == 3
    assert "heat" in card.attachments[0].description
    assert labels(card) == ["Claim", "Resolve", "Not a problem", "Slow mode", "Time out"]


async def test_a_burst_is_one_post_and_few_edits_and_then_the_card_cools(scene):
    await scene.fight(lines=(FIGHT + WORSE) * 3)
    assert "24 hostile messages" in text_of(scene.card)
    assert len(scene.requests("PATCH", f"{scene.alerts.id}/messages")) == 1
    await scene.wait(620)
    assert "cooling" in scene.card.embeds[0].title


async def test_quotes_and_names_survive_edits_deletions_and_a_restart(scene):
    said = await scene.fight()
    before = quotes(scene.card)
    for message, author in zip(said, (scene.ann, scene.bob) * 2, strict=True):
        await author.edit(message, "have a lovely day")
    await scene.ann.delete(said[0])
    await scene.bob.delete(said[1])
    await scene.restart(after=60)
    await scene.mod.click(scene.card, label="Claim")
    assert "claimed" in text_of(scene.card)
    assert quotes(scene.card) == before
    assert "`ann`" in scene.card.content


async def test_an_incident_carries_on_after_a_restart(scene):
    await scene.fight()
    await scene.restart(after=30)
    await scene.fight(lines=WORSE)
    assert "8 hostile messages" in text_of(scene.card)


async def test_a_card_posts_without_a_ping_and_a_rise_pings_once_by_reply(scene):
    await scene.fight(lines=FIGHT + WORSE)
    await scene.fight(lines=FIGHT + WORSE)
    (ping,) = scene.pings
    assert int(ping["message_reference"]["message_id"]) == scene.card.id
    assert scene.mods.mention in ping["content"]
    assert scene.mods.mention not in scene.card.content


async def test_a_claimed_incident_pings_only_for_a_threat(scene):
    for turn, line in enumerate(FIGHT):
        await (scene.ann, scene.bob)[turn % 2].send(scene.general, line)
    await scene.mod.click(scene.card, label="Claim")
    await scene.fight(lines=WORSE * 2)
    assert scene.pings == []
    await scene.fight(lines=[THREAT])
    (ping,) = scene.pings
    assert "threat" in ping["content"]


async def test_pings_are_ten_minutes_apart_except_for_threats(scene):
    pairs = [(scene.member(f"a{n}"), scene.member(f"b{n}")) for n in range(3)]
    rooms = [scene.guild.create_text_channel(f"room{n}") for n in range(3)]
    for pair, room in zip(pairs[:2], rooms, strict=False):
        await scene.fight(room, FIGHT + WORSE, pair)
    assert (len(scene.cards), len(scene.pings)) == (2, 1)
    await scene.fight(rooms[2], [THREAT], pairs[2])
    assert len(scene.pings) == 2
    assert scene.mods.mention in scene.cards[2].content
    await scene.wait(590)
    await scene.fight(rooms[1], WORSE, pairs[1])
    assert len(scene.pings) == 3


async def test_each_threat_pings_until_they_are_a_flood(scene):
    for _ in range(FLOOD_THREATS + 2):
        await scene.fight(lines=[THREAT])
    assert len(scene.pings) == FLOOD_THREATS
    await scene.wait(FLOOD_SECONDS)
    await scene.fight(lines=[THREAT])
    assert (len(scene.cards), len(scene.pings)) == (1, FLOOD_THREATS + 1)


async def test_members_words_cannot_ping_format_or_link(scene):
    rude = scene.member("``` **x** [a](https://b.c) <@&1>")
    trick = " ``` @everyone <@&1> [Jump](https://example.com/x) \u202e\n# big " + "very " * 20
    await scene.fight(lines=[line + trick for line in FIGHT + WORSE], pair=(rude, scene.bob))
    card = scene.card
    prose = "".join(text_of(card).replace("```", "`").split("`")[::2])
    assert "example.com" in text_of(card)
    for trace in ("example.com", "b.c", "everyone", "<@&1>", "# big", "**x**"):
        assert trace not in prose
    assert "\u202e" not in text_of(card)


async def test_a_crowd_with_long_names_and_messages_fits_a_card(scene):
    crowd = [scene.member(f"{n:02}" + "w" * 30) for n in range(28)]
    for member in crowd:
        await member.send(scene.general, f"{scene.ann.mention} {' '.join(FIGHT * 3)}")
    await scene.wait(10)
    assert "others" in text_of(scene.card)
    assert f"{scene.ann.mention} (target)" in scene.card.content


async def test_a_deleted_card_of_an_open_incident_is_posted_again(scene):
    await scene.fight()
    scene.backend.delete_message(scene.alerts.id, scene.card.id)
    await scene.fight(lines=WORSE[:1])
    assert "5 hostile messages" in text_of(scene.card)


async def test_alerts_wait_without_requests_until_permissions_are_mended(scene, caplog):
    me = scene.bot.user
    await scene.overwrite(scene.alerts, me, role=False, view_channel=True, send_messages=False)
    await scene.fight()
    await scene.wait(200)
    assert scene.requests("POST", f"{scene.alerts.id}/messages") == []
    assert caplog.text.count("lacks Send Messages") == 1
    status = text_of(await scene.manage("status"))
    assert "lacks Send Messages" in status
    assert "1 alert waiting" in status
    await scene.overwrite(scene.alerts, me, role=False, view_channel=True)
    await scene.wait(2)
    assert "late alert" in scene.card.embeds[0].title


async def test_alerts_reach_the_channel_that_replaces_a_deleted_one(scene):
    await scene.fight()
    scene.backend.delete_channel(scene.alerts.id)
    await scene.fight(lines=WORSE[:1])
    assert "no longer exists" in text_of(await scene.manage("status"))
    scene.alerts = scene.private_channel("new", scene.mods)
    await scene.set_up()
    assert "5 hostile messages" in text_of(scene.card)


async def test_failures_are_retried_ever_more_slowly(scene):
    path = f"/channels/{scene.alerts.id}/messages"
    scene.env.inject_error("POST", path, status=503, times=5)
    await scene.fight()
    await scene.wait(60)
    assert len(scene.requests("POST", path)) == 5
    await scene.wait(70)
    assert isinstance(scene.card, discord.Message)
    assert len({request.json["nonce"] for request in scene.requests("POST", path)}) == 1


async def test_quotes_survive_the_deletion_of_their_channel(scene):
    room = scene.guild.create_voice_channel("temporary")
    await scene.fight(room)
    before = quotes(scene.card)
    scene.backend.delete_channel(room.id)
    await scene.restart(after=700)
    await scene.mod.click(scene.card, label="Resolve")
    assert "resolved" in scene.card.content
    assert quotes(scene.card) == before


async def test_in_a_flood_the_card_comes_first_and_its_chart_follows(scene, monkeypatch):
    monkeypatch.setattr("analysis.live.queue.BACKED_UP", -1)
    for line in FIGHT:
        await scene.ann.send(scene.general, line)
    assert not scene.card.attachments
    await scene.wait(10)
    assert scene.card.attachments

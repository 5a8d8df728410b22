"""Nobody learns through Simmer what Discord hides from them."""

import pytest

from analysis.store.readings import DAY
from tests.bot.discord.harness import labels, text_of
from tests.chats import CALM, FIGHT


@pytest.fixture
async def secret(scene):
    """A channel that Ann, Bob and one of the two moderators can read."""
    return scene.private_channel("secret", scene.ann, scene.bob, scene.mod)


def assert_restricted(scene, channel):
    card = scene.card
    assert labels(card) == ["Details"]
    assert not card.attachments
    for trace in (channel.id, "`ann`", scene.ann.id, scene.bob.id, "discord.com", *FIGHT):
        assert str(trace) not in text_of(card)


async def test_a_restricted_card_shows_details_only_to_those_who_can_read(scene, secret):
    await scene.fight(secret)
    assert_restricted(scene, secret)
    refusal = text_of(await scene.other_mod.click(scene.card, label="Details"))
    assert "cannot read" in refusal
    assert str(secret.id) not in refusal
    await scene.restart(after=30)
    details = await scene.mod.click(scene.card, label="Details")
    assert details.response.ephemeral
    assert sum(line in text_of(details) for line in FIGHT) == 3
    offer = await scene.mod.click(details.response, label="Slow mode")
    await scene.mod.select(offer.response, ["30:600"])
    assert "set slow mode" in text_of(scene.card)
    assert_restricted(scene, secret)


async def test_a_private_channel_that_all_alert_readers_see_is_not_restricted(scene):
    await scene.fight(scene.private_channel("club", scene.ann, scene.bob, scene.mods))
    assert "`ann`" in scene.card.content


async def test_a_private_thread_is_always_restricted(scene):
    thread = await scene.thread(scene.general, scene.mod, private=True)
    await scene.fight(thread)
    assert_restricted(scene, thread)
    assert "cannot read" in text_of(await scene.other_mod.click(scene.card, label="Details"))
    assert "`ann`" in text_of(await scene.mod.click(scene.card, label="Details"))
    assert "no open" in text_of(await scene.other_mod.slash(scene.general, "incidents"))
    assert "1 of 1" in text_of(await scene.mod.slash(scene.general, "incidents"))


async def test_a_card_is_restricted_once_its_incident_spreads_to_a_hidden_channel(scene, secret):
    await scene.fight()
    await scene.fight(secret)
    assert_restricted(scene, secret)


@pytest.mark.parametrize("days", [0, 45])
async def test_opening_the_alert_channel_restricts_every_card(scene, days):
    await scene.fight()
    await scene.restart(after=days * DAY)
    await scene.overwrite(scene.alerts, scene.guild.default_role, view_channel=True)
    await scene.wait(10)
    assert_restricted(scene, scene.general)
    assert "Everyone can read" in text_of(await scene.manage("status"))


async def test_reports_use_only_channels_that_the_caller_can_see(scene, secret):
    await scene.chat(scene.ann, CALM * 2)
    await scene.chat(scene.ann, CALM, secret)
    await scene.fight(secret)

    async def asked(moderator, command, **options):
        return text_of(await moderator.slash(scene.general, command, **options))

    assert "These 20 messages" in await asked(scene.mod, "mood", member=scene.ann)
    assert "These 12 messages" in await asked(scene.other_mod, "mood", member=scene.ann)
    assert secret.mention in await asked(scene.mod, "pulse")
    assert "0 of 12 messages" in await asked(scene.other_mod, "pulse")
    assert "1 of 1" in await asked(scene.mod, "incidents")
    assert "no open" in await asked(scene.other_mod, "incidents")
    assert str(secret.id) not in text_of(await scene.manage("status"))
    await scene.overwrite(
        secret, scene.other_mod, role=False, view_channel=True, read_message_history=False
    )
    for command in ("pulse", "scan"):
        assert "cannot read" in await asked(scene.other_mod, command, channel=secret)

"""The card's buttons, and the checks behind each."""

import asyncio
from datetime import timedelta

import discord
import pytest

from analysis.store.cases import Action
from analysis.store.readings import DAY
from tests.bot.discord.harness import text_of
from tests.chats import THREAT, WORSE

BUTTONS = ["Claim", "Resolve", "Not a problem", "Slow mode", "Time out"]


@pytest.fixture
async def scene(scene):
    await scene.fight()
    return scene


async def slow(scene, choice="30:600"):
    offer = await scene.mod.click(scene.card, label="Slow mode")
    return await scene.mod.select(offer.response, [choice])


def delay(scene):
    return scene.backend.get_channel(scene.general.id).rate_limit_per_user


async def time_out(scene, member, length="1 hour"):
    offer = await scene.mod.click(scene.card, label="Time out")
    lengths = await scene.mod.select(offer.response, [str(member.id)])
    if not lengths.response.components:
        return lengths
    return await scene.mod.click(lengths.response, label=length)


def timed_out_until(scene, member):
    stored = scene.backend.get_member(scene.guild.id, member.id).timed_out_until
    return discord.utils.parse_time(stored)


async def test_the_second_to_claim_is_told_who_won(scene):
    stale = await scene.other_mod.slash(scene.general, "incidents")
    await scene.mod.click(scene.card, label="Claim")
    second = await scene.other_mod.click(stale.response, label="Claim")
    assert f"{scene.mod.mention} has already claimed" in text_of(second)
    assert f"{scene.mod.mention} claimed it" in text_of(scene.card)
    assert scene.other_mod.mention not in text_of(scene.card)


async def test_of_simultaneous_claims_one_wins(scene):
    cases = scene.bot.store.cases
    ((case_id, _),) = await cases.listed(scene.guild.id)
    case = await cases.get(scene.guild.id, case_id)
    claims = (cases.act(case, Action(0, n, "x"), ["claimed_by"], claimed_by=n) for n in range(1, 6))
    assert sum(await asyncio.gather(*claims)) == 1


async def test_a_resolved_incident_that_flares_up_reopens_its_card(scene):
    await scene.mod.click(scene.card, label="Resolve")
    assert "resolved" in scene.card.embeds[0].title
    assert f"{scene.mod.mention} resolved it" in text_of(scene.card)
    await scene.wait(120)
    await scene.fight(lines=WORSE)
    assert "resolved" not in scene.card.embeds[0].title
    assert "Flared up again" in text_of(scene.card)


async def test_not_a_problem_quiets_the_channel_for_an_hour_but_not_for_threats(scene):
    await scene.mod.click(scene.card, label="Not a problem")
    assert "1 marked not a problem" in text_of(await scene.manage("status"))
    pairs = [(scene.member(f"a{n}"), scene.member(f"b{n}")) for n in range(3)]
    await scene.restart(after=1900)
    await scene.fight(pair=pairs[0])
    assert "not a problem" in scene.card.embeds[0].title
    await scene.fight(lines=[THREAT], pair=pairs[1])
    assert len(scene.cards) == 2
    await scene.restart(after=1900)
    await scene.fight(pair=pairs[2])
    assert len(scene.cards) == 3


@pytest.mark.parametrize("days", [21, 45])
async def test_buttons_work_weeks_later_even_once_the_incident_has_expired(scene, days):
    await scene.mod.click(scene.card, label="Claim")
    quotes = scene.card.embeds[0].fields[1:4]
    await scene.restart(after=days * DAY)
    assert len(await scene.rows("SELECT * FROM cases")) == (days < 30)
    await slow(scene)
    await time_out(scene, scene.ann)
    await scene.mod.click(scene.card, label="Resolve")
    assert delay(scene) == 30
    assert timed_out_until(scene, scene.ann)
    assert scene.card.embeds[0].fields[1:4] == quotes
    assert scene.card.attachments
    for action in ("claimed it", "set slow mode", "timed out a member", "resolved it"):
        assert text_of(scene.card).count(f"{scene.mod.mention} {action}") == 1


async def test_only_moderators_can_click(scene):
    await scene.overwrite(scene.alerts, scene.ann, role=False, view_channel=True)
    for label in BUTTONS:
        assert "for moderators" in text_of(await scene.ann.click(scene.card, label=label))
    assert "Handling" not in text_of(scene.card)


async def test_a_named_role_can_claim_but_gains_no_power(scene):
    helpers = scene.guild.create_role("Helpers")
    helper = scene.member("helper", helpers)
    await scene.overwrite(scene.alerts, helpers, view_channel=True)
    await scene.manage("settings", add_moderator_role=helpers)
    assert "yours" in text_of(await helper.click(scene.card, label="Claim"))
    assert "You lack Manage Channels" in text_of(await helper.click(scene.card, label="Slow mode"))
    assert "You lack the Time Out" in text_of(await helper.click(scene.card, label="Time out"))


async def test_slow_mode_returns_to_the_earlier_value_across_a_restart(scene):
    scene.backend.edit_channel(scene.general.id, {"rate_limit_per_user": 5})
    await slow(scene)
    await slow(scene, "60:1800")
    await scene.restart(after=1000)
    assert delay(scene) == 60
    await scene.restart(after=1000)
    await scene.wait(10)
    assert delay(scene) == 5


async def test_slow_mode_that_someone_has_changed_is_left_alone(scene):
    await slow(scene)
    scene.backend.edit_channel(scene.general.id, {"rate_limit_per_user": 120})
    await scene.wait(620)
    assert delay(scene) == 120
    assert await scene.rows("SELECT * FROM slow_modes") == []
    assert "already slower" in text_of(await slow(scene))


async def test_a_power_lost_between_two_clicks_is_noticed(scene):
    offer = await scene.mod.click(scene.card, label="Slow mode")
    await scene.overwrite(scene.general, scene.mods, manage_channels=False)
    assert "You lack" in text_of(await scene.mod.select(offer.response, ["30:600"]))
    assert not delay(scene)


async def test_the_bots_own_missing_permissions_are_named(scene):
    held = discord.Permissions.text() | discord.Permissions(view_channel=True)
    scene.backend.edit_role(scene.guild.id, scene.bot_role.id, {"permissions": held.value})
    for label in ("Slow mode", "Time out"):
        assert "Simmer lacks" in text_of(await scene.mod.click(scene.card, label=label))


async def test_a_time_out_names_the_moderator_and_is_never_shortened(scene):
    await time_out(scene, scene.ann, "1 day")
    until = scene.env.now() + timedelta(days=1)
    assert timed_out_until(scene, scene.ann) == until
    assert f"mod ({scene.mod.id})" in scene.guild.audit_log()[-1].reason
    assert "already timed out" in text_of(await time_out(scene, scene.ann, "5 minutes"))
    assert timed_out_until(scene, scene.ann) == until


async def test_a_time_out_respects_rank(scene):
    def give(member, role):
        scene.backend.add_member_role(scene.guild.id, member.id, role.id)

    give(scene.ann, scene.mods)
    assert "Your highest role" in text_of(await time_out(scene, scene.ann))
    give(scene.mod, scene.guild.create_role("Top", position=20))
    give(scene.ann, scene.guild.create_role("High", position=10))
    assert "Simmer's role is not above" in text_of(await time_out(scene, scene.ann))
    give(scene.bob, scene.guild.create_role("Admin", permissions=discord.Permissions(8)))
    assert "administrator" in text_of(await time_out(scene, scene.bob))
    scene.guild.remove_member(scene.bob)
    assert "no longer in this server" in text_of(await time_out(scene, scene.bob))
    assert scene.requests("PATCH", "/members/") == []

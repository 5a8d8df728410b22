"""`is_restricted` against discord.py's own permissions, for every member there could be."""

from itertools import combinations, product

import discord
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.discord.access import Spot, is_restricted
from tests.standin import world

VIEW, HISTORY = world.VIEW_CHANNEL, 1 << 16
SERVER, ROLES, NAMED, ORDINARY = 1, (11, 12, 13), 21, 22

bits = st.sampled_from([0, VIEW, VIEW, HISTORY, VIEW | HISTORY])
overwrites = st.dictionaries(st.sampled_from([SERVER, *ROLES, NAMED]), st.tuples(bits, bits))


def build(grants, *tables):
    state = discord.Client(intents=discord.Intents.default())._connection
    state.user = discord.ClientUser(state=state, data=world.user(world.BOT))
    server = world.Server(SERVER, general=2, alerts=3, role=4)
    for channel, table in zip(server.channels.values(), tables, strict=True):
        channel["permission_overwrites"] = [
            {"id": id_, "type": int(id_ == NAMED), "allow": allow & ~deny, "deny": deny}
            for id_, (allow, deny) in table.items()
        ]
    roles = zip((SERVER, *ROLES), grants, strict=True)
    data = server.payload() | {"roles": [{"id": i, "name": "", "permissions": p} for i, p in roles]}
    return discord.Guild(data=data, state=state)


@settings(max_examples=400)
@given(st.tuples(*[st.just(VIEW | HISTORY) | bits] * 4), overwrites, overwrites)
def test_a_channel_is_restricted_exactly_when_some_reader_could_be_shut_out(grants, own, theirs):
    guild = build(grants, own, theirs | {SERVER: (0, VIEW)})
    source, alerts = guild.get_channel(2), guild.get_channel(3)
    role_sets = [held for size in range(4) for held in combinations(ROLES, size)]
    members = [
        discord.Member(data=world.member(id_, held), guild=guild, state=guild._state)
        for id_, held in product((NAMED, ORDINARY), role_sets)
    ]
    leaks = any(
        alerts.permissions_for(member).view_channel and not Spot.of(source).open_to(member)
        for member in members
    )
    assert is_restricted(Spot.of(source), alerts) == leaks

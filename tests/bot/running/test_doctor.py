from tests.standin import world


def lines(doctor, level):
    return [line[6:] for line in doctor.output.splitlines() if line.startswith(level)]


async def test_a_healthy_running_bot_passes_and_each_fault_gets_its_remedy(discord, tmp_path):
    good, powerless, unset = (discord.add_server() for _ in range(3))
    discord.application["privacy_policy_url"] = "https://example.com/privacy"
    async with discord.bot(tmp_path):
        for server in (good, powerless):
            await discord.set_up(server)
        del discord.servers[unset.id]
        sessions = set(discord.sessions)
        healthy = await discord.finished(tmp_path, "doctor")
        assert set(discord.sessions) == sessions
    assert await healthy.ended() == 0
    assert lines(healthy, "ok") == lines(healthy, "")
    assert healthy.output.count("alerts go to #alerts") == 2

    discord.servers[unset.id], powerless.powers = unset, 0
    discord.application = {"bot_public": True, "flags": 0}
    (tmp_path / "settings" / "database.key").chmod(0o644)
    ill = await discord.finished(tmp_path, "doctor")
    assert await ill.ended() == 1
    intent, permissions = lines(ill, "fail")
    assert "Turn on Message Content Intent" in intent
    assert "lacks View Channel" in permissions
    assert "in #alerts" in permissions
    for remedy in ("chmod 600", "Public Bot", "privacy-policy.md", "/simmer setup"):
        assert remedy in str(lines(ill, "warn"))
    assert world.TOKEN not in ill.output + ill.log

    (tmp_path / "config.toml").write_text('[scorer]\nmodel = "settings"')
    broken = await discord.finished(tmp_path, "doctor", DISCORD_TOKEN="no", SIMMER_DB_KEY="no")
    assert [line.split(":")[0] for line in lines(broken, "fail")] == ["model", "database", "token"]


async def test_before_the_first_start_it_creates_nothing(discord, tmp_path):
    doctor = await discord.finished(tmp_path, "doctor")
    assert await doctor.ended() == 0
    assert "invite it with" in doctor.output
    assert {path.suffix for path in tmp_path.iterdir()} == {".log", ".out"}


async def test_bad_settings_are_a_finding(discord, tmp_path):
    (tmp_path / "config.toml").write_text("[shards]\ncount = 2\nids = [2]")
    doctor = await discord.finished(tmp_path, "doctor")
    assert await doctor.ended() == 1
    assert "one less than `count`" in lines(doctor, "fail")[0]

"""A loopback stand-in for Discord's gateway and REST API, for the real `simmer run` process.

async with StandIn() as discord:
    server = discord.add_server()
    async with discord.bot(folder) as process:
        await discord.set_up(server)
        await discord.say(server, author=5, text="hello")
"""

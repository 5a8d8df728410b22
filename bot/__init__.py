"""All that talks to people: Discord, the command line, settings and the web page."""

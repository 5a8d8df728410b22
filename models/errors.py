"""The error that every layer raises for a fault that its user can mend."""


class SimmerError(Exception):
    """A fault whose message names the cause and the remedy, and is shown without a traceback."""

class ChatgaugeError(Exception):
    """A job that cannot be done. The message names the cause and the remedy, never raw text."""

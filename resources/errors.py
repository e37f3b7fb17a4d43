class ResourceError(Exception):
    """Something outside cannot be used. The message names the cause and the remedy, and is shown as it is."""

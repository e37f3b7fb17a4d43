"""Errors whose message is meant for the user: each names its cause and its remedy."""


class DocMindError(Exception):
    """Shown as a plain message, with exit status 1."""


class NotFoundError(DocMindError):
    """No document or correspondent answers to the name given."""


class InvalidValueError(DocMindError):
    """A value typed by a person does not fit its field."""


class UnconfirmedError(DocMindError):
    """A change would reach further than was asked, and needs a confirmation."""


class UnreadableFileError(DocMindError):
    """The file is quarantined with this message, and the rest of the batch goes on."""

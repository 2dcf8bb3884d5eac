"""The one error that users see."""


class TartuiError(Exception):
    """A problem the user can act on; the message names the file, the place and the cause."""


def cause_of(error: OSError) -> str:
    return str(error.strerror).lower()

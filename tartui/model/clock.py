"""Times as a project records them: in UTC, and as text that sorts."""

from datetime import UTC, datetime, timedelta


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def time_after(earlier: str | None) -> str:
    """Now, unless `earlier` came from a clock that is ahead: the later change must win a merge."""
    if not earlier or earlier < now():
        return now()
    moment = datetime.fromisoformat(earlier) + timedelta(milliseconds=1)
    return moment.isoformat(timespec="milliseconds")

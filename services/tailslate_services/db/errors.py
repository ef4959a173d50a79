"""The errors with which the database layer refuses a request."""


class DatabaseError(Exception):
    """The base of these errors. The message is fit to show to a user."""


class NoSuchJobError(DatabaseError):
    def __init__(self, job_id: str) -> None:
        super().__init__(f"no job has the id {job_id!r}")


class ConflictError(DatabaseError):
    """The request does not fit the job's state."""


class StaleError(DatabaseError):
    """A change is based on a state that someone else has since replaced."""


class GoneError(DatabaseError):
    """What was asked for has been deleted, because its retention period is over."""

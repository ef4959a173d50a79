"""What the store refuses."""


class DatabaseError(Exception):
    """The root of the store's errors. The message is fit to show to a user."""


class NoSuchJobError(DatabaseError):
    def __init__(self, job_id: str) -> None:
        super().__init__(f"no job has the id {job_id!r}")


class ConflictError(DatabaseError):
    """The request does not fit the job's state."""


class StaleError(DatabaseError):
    """A change is based on a state that someone else has since replaced."""


class GoneError(DatabaseError):
    """It was kept for a time, and that time is over."""

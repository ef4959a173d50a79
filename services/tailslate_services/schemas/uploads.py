"""How a job's source names an upload."""

UPLOAD = "upload:"
"""The prefix of a source that is a key in the platform's storage. Callers cannot submit one."""

"""Where the platform reads videos and keeps files: URLs, folders and object storage."""

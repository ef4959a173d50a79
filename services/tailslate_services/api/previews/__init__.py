"""A job's video and its frames, as the web app shows them."""

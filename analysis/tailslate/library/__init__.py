"""A user's collection of videos: finding them, working through them, and writing sidecars."""

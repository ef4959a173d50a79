"""HLS and DASH on demand. We fetch the media segments, and FFmpeg sees only their bytes."""

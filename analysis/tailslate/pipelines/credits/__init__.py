"""`credits`: the end credits, and the scenes between and after them.

`search` says where to look, `sighting` notes what a frame holds, `evidence` weighs each frame,
and `timeline` decides over all of them.
"""

from tailslate.pipelines.credits.pipeline import Credits

__all__ = ["Credits"]

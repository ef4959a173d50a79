"""`credits`: the end credits, and the scenes between and after them.

`search` says where to look, and `observation` measures a frame. `features` describes its lettering,
and `evidence` weighs that with the fitted `weights`. `sequence` decodes all frames together, and
`timeline` reads the blocks and scenes off it. docs/credits.md follows one film through them.
"""

from tailslate.pipelines.credits.pipeline import Credits

__all__ = ["Credits"]

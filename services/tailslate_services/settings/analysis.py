"""The setting for what decodes and resizes frames."""

from typing import Annotated, Literal

from tailslate_services.settings.loading import Flag, Settings


class PreprocessSettings(Settings):
    preprocess: Annotated[Literal["opencv", "dali"], Flag(metavar="NAME")] = "opencv"
    """opencv, or dali, which needs the extra `dali` and decodes with NVDEC on a GPU."""

"""`tailslate truth`."""

import json

from tailslate_services.cli.connection import Tags, connect, parse_tags
from tailslate_services.cli.output.console import abort
from tailslate_services.settings.api import ClientSettings


def truth(settings: ClientSettings, tag: Tags = None) -> None:
    """Print the approved titles as a truth file, for `tailslate score`."""
    with connect(settings) as client:
        titles = json.loads(client.truth(tags=parse_tags(tag)))
    if not titles:
        abort("no approved job ran `credits`" + (" and has these tags" if tag else ""))
    print(json.dumps(titles, indent=2))

"""The state that all routes share: settings, database, object storage, models and limits."""

import asyncio
from typing import Annotated

from fastapi import Depends, Request

from tailslate_services.api.limits import QueueLimit, RateLimit
from tailslate_services.api.previews.frames import Decoders
from tailslate_services.api.queries import QueryEncoder
from tailslate_services.db.engine import Database
from tailslate_services.db.search.library import LibrarySearch
from tailslate_services.runtime.replicas import ServedModels
from tailslate_services.settings.commands import ApiSettings
from tailslate_services.sources.remote_store import published_library
from tailslate_services.sources.storage import Storage

# Others wait without a thread: while the text encoder downloads, they would take every one.
_PICTURE_SEARCHES = 4


class Platform:
    def __init__(self, settings: ApiSettings, db: Database) -> None:
        self.settings = settings
        self.db = db
        db.use_timeouts()
        self.storage = Storage(settings.sources.files)
        self.library = published_library(settings.publishing)
        self.models = ServedModels(settings.inference)
        self.decoders = Decoders(settings.sources)
        self.search = LibrarySearch(db, QueryEncoder(self.library).embed)
        self.picture_searches = asyncio.Semaphore(_PICTURE_SEARCHES)
        self.rate_limit = RateLimit(settings.access.max_requests_per_s)
        self.queue_limit = QueueLimit(db, settings.submission.max_unfinished_jobs)
        self.stopping = False
        """Once set, event streams end, and their clients reconnect to another API process."""


async def _platform(request: Request) -> Platform:
    platform: Platform = request.app.state.platform
    return platform


ThePlatform = Annotated[Platform, Depends(_platform)]

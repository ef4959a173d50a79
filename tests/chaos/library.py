"""Jobs of the built-in pipelines for the full chaos run: a season, and a film with speech."""

import tailslate
from tailslate_models import fetch
from tailslate_models.builtin.catalog import standard_models
from tests import episodes
from tests.spoken import SENTENCES, spoken_film

FILM_PIPELINES = ["speech", "text", "cues", "credits"]


class Library:
    def __init__(self, folder):
        self.models = [fetch(name) for name in (*standard_models(), "speech_recognition")]
        self._episodes, self._parts = episodes.season(folder / "season")
        self._film = spoken_film(folder / "film.mkv", SENTENCES[:2])
        self._rounds = []

    def submit(self, post):
        """A new season and the film. `post` takes a key, a file and its form, and gives the job."""
        name = f"round {len(self._rounds)}"
        season = [
            post(
                f"{name}, episode {number}",
                path,
                pipelines=["series", "index"],
                options={"series": {"series": name, "episode": number}},
            )
            for number, path in enumerate(self._episodes, 1)
        ]
        self._rounds.append((season, post(name, self._film, pipelines=FILM_PIPELINES, options={})))

    def jobs(self):
        return [job for season, film in self._rounds for job in (*season, film)]

    def assert_undisturbed(self, cluster):
        api = cluster.api
        expected = tailslate.analyze(self._film, FILM_PIPELINES, triton=cluster.settings["triton"])
        for job in self.jobs():
            api.markers(job)  # An episode's markers are final only when the others have ended.
        for season, film in self._rounds:
            assert [episodes.found(api.client.result(job.id)) for job in season] == self._parts
            assert api.markers(film) == expected.markers

        def hits(words, place):
            found = api.http.get("/v1/search", params={"q": words, "in": place, "limit": 100})
            return {hit["job_id"] for hit in found.raise_for_status().json()["hits"]}

        assert hits("captain", "speech") & {film.id for _, film in self._rounds}
        assert hits("a colourful blur", "picture") & {job.id for job in self.jobs()}

"""How far the indexer is behind each collection, by the mark that it leaves after every whole pass."""

import time
from contextlib import suppress

from thicket.analysis.store import Store
from thicket.errors import ThicketError

from ..client import Solr
from ..collection_file import states
from ..companion import Companion
from ..settings import Settings

_SECONDS = 2  # A scrape must be answered even when Solr hangs.


class Lag:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._solr = Solr(str(settings.solr), timeout=_SECONDS, connect_timeout=_SECONDS)
        self._settings = settings
        self._store = store
        self._marks: dict[str, float] = {}

    def seconds(self) -> dict[str, float]:
        """While the marks cannot be read, the last ones age, so an alert still fires."""
        with suppress(ThicketError):
            self._marks = self._read()
        served = self._settings.collections or self._marks
        return {name: max(time.time() - as_of, 0) for name, as_of in self._marks.items() if name in served}

    def _read(self) -> dict[str, float]:
        if self._settings.companion:
            return Companion(self._solr, self._settings.companion).freshness()
        marks = [(*state.owner.rpartition("/"), state.as_of) for state in states(self._store.path.parent)]
        return {name: as_of for url, _, name, as_of in marks if url == self._solr.url and as_of}

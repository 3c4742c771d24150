"""Pooled HTTP to one Solr."""

import os
import time
from base64 import b64encode
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.cookiejar import DefaultCookiePolicy
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

import requests
from requests.utils import get_auth_from_url, urldefragauth
from urllib3 import Timeout

from thicket.errors import InputError

from .errors import PartialResults, SolrError
from .timeouts import WholeReplyAdapter
from .trace import TRACE_HEADERS

Parameters = list[tuple[str, str]]
Headers = Mapping[str, str]

CONNECTIONS = 256
AS_JSON = [("wt", "json"), ("indent", "off"), ("omitHeader", "false")]
ONE_PASS = ("distrib.singlePass", "true")  # Shards send their hits whole, and are not asked again.
_FORM = {"Content-Type": "application/x-www-form-urlencoded; charset=UTF-8"}
_TLS = "Check that it speaks TLS, and name a private authority's certificate in REQUESTS_CA_BUNDLE"
_CHUNK_BYTES = 1_000_000


@dataclass
class Wait:
    """The time spent on Solr by the calls that share this, and so share one timeout."""

    seconds: float = 0.0
    share: float = 1.0

    @contextmanager
    def within(self, share: float) -> Iterator[None]:
        """For calls that we can do without: they leave the rest of the timeout to the others."""
        before, self.share = self.share, share
        try:
            yield
        finally:
            self.share = before


class Reply(NamedTuple):
    """A reply to relay. A long one is read in pieces, so that `rows=1000000` need not fit in memory."""

    status: int
    headers: Headers
    head: bytes
    rest: Generator[bytes, None, None] | None  # None if `head` is all of it.

    @property
    def ok(self) -> bool:
        return self.status < 400

    def close(self) -> None:
        if self.rest:
            self.rest.close()


class Solr:
    """`url` is the base, such as http://127.0.0.1:8983/solr.

    A user and password, in the URL or in THICKET_SOLR_AUTH, go only with requests that bring no headers of
    their own: a request made for a client of the sidecar carries that client's credentials or none.
    """

    def __init__(self, url: str, *, timeout: float = 30.0, connect_timeout: float = 3.0) -> None:
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or parts.query or parts.fragment:
            raise InputError("The Solr URL must be its base, such as http://127.0.0.1:8983/solr.")
        self.url = urldefragauth(url).rstrip("/")
        user, _, password = os.environ.get("THICKET_SOLR_AUTH", "").partition(":")
        if parts.username:
            user, password = get_auth_from_url(url)
        token = b64encode(f"{user}:{password}".encode()).decode()
        self.own_headers = {"authorization": f"Basic {token}"} if user else {}
        self._timeout = timeout
        self._session = requests.Session()
        # Neither ~/.netrc nor a cookie that Solr gave to one client may speak for another.
        self._session.trust_env = False
        self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        self._session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        self._session.headers["Accept-Encoding"] = "identity"
        self._session.mount(
            f"{parts.scheme}://", WholeReplyAdapter(connect_timeout, pool_maxsize=CONNECTIONS)
        )

    def post(
        self,
        path: str,
        parameters: Iterable[tuple[str, str]],
        headers: Headers | None = None,
        wait: Wait | None = None,
        *,
        stream: bool = False,
    ) -> requests.Response:
        """A search goes as a form, because Solr drops URLs of over 8 KB."""
        url, wait = f"{self.url}/{path}", wait or Wait()
        form = urlencode(list(parameters), errors="surrogateescape").encode()
        response = self._send("POST", url, headers, wait, _FORM, data=form, stream=stream)
        if response.status_code == 405:  # Solr 10 admits only to a GET that a collection does not exist.
            retried = self._send("GET", url, headers, wait)
            if retried.status_code == 404:
                response.close()
                return retried
        return response

    def relay(self, path: str, parameters: Parameters, headers: Headers, wait: Wait) -> Reply:
        response = self.post(path, parameters, headers, wait, stream=True)
        chunks, head = self._chunks(response, wait), bytearray()
        for chunk in chunks:
            head += chunk
            if len(head) >= _CHUNK_BYTES:
                return Reply(response.status_code, response.headers, bytes(head), chunks)
        return Reply(response.status_code, response.headers, bytes(head), None)

    def search(
        self,
        path: str,
        parameters: Iterable[tuple[str, str]],
        headers: Headers | None = None,
        wait: Wait | None = None,
    ) -> dict[str, Any]:
        """Raises `PartialResults` where Solr gives only some of the hits."""
        reply = self.read(self.post(path, [*AS_JSON, *parameters], headers, wait))
        if reply.get("responseHeader", {}).get("partialResults"):
            raise PartialResults(
                f"Solr gave partial results at {self.url}/{path}. "
                "Check its shards, and the handler's timeAllowed."
            )
        return reply

    def get(
        self,
        path: str,
        parameters: Headers | None = None,
        headers: Headers | None = None,
        wait: Wait | None = None,
    ) -> Any:
        query = {"wt": "json", **(parameters or {})}
        return self.read(self._send("GET", f"{self.url}/{path}", headers, wait or Wait(), params=query))

    def write(self, path: str, body: object, parameters: Headers | None = None) -> Any:
        query = {"wt": "json", **(parameters or {})}
        return self.read(self._send("POST", f"{self.url}/{path}", None, Wait(), params=query, json=body))

    def upload_configset(self, name: str, archive: bytes) -> None:
        """Through the v2 API, the only one that takes a configset on standalone Solr too."""
        url = f"{self.url.removesuffix('/solr')}/api/configsets/{name}"
        kind = {"Content-Type": "application/octet-stream"}
        response = self._send("PUT", url, None, Wait(), kind, params={"cleanup": "true"}, data=archive)
        if response.status_code in (404, 405):
            raise SolrError(f"Solr takes no configset at {url}. Use Solr 9.10 or later, with /api open.", 404)
        self.read(response)

    def unique_key(self, collection: str, headers: Headers | None = None, wait: Wait | None = None) -> str:
        key = self.get(f"{collection}/schema/uniquekey", None, headers, wait).get("uniqueKey")
        if not key:
            raise SolrError(f"The schema of {collection} has no unique key. Add one.", 400)
        return key

    @property
    def has_account(self) -> bool:
        return bool(self.own_headers)

    def own_or(self, headers: Headers) -> Headers:
        """For what we read for ourselves: our account if there is one, or else the client's."""
        tracing = {name: value for name, value in headers.items() if name in TRACE_HEADERS}
        return tracing | self.own_headers if self.has_account else headers

    def read(self, response: requests.Response) -> Any:
        """The JSON of a good reply; a `SolrError` with Solr's own words for any other."""
        try:
            reply = response.json()
        except ValueError:
            reply = None
        if response.status_code == 200 and isinstance(reply, dict):
            return reply
        error = reply.get("error") if isinstance(reply, dict) else None
        words = f"{error.get('msg', '')} {error.get('details', '')}" if isinstance(error, dict) else ""
        advice = {
            200: "The reply is not JSON. Check that the URL is Solr's base",
            401: "Put user:password in THICKET_SOLR_AUTH",
            403: "Use an account with that permission",
            404: "Check the collection's name, and that the URL ends in /solr",
        }.get(response.status_code, " ".join(words.split())[:400].rstrip("."))
        place = response.url.partition("?")[0]
        raise SolrError(
            f"Solr answered {response.status_code} at {place}. {advice or response.reason}.",
            response.status_code if response.status_code >= 400 else 502,
        )

    def _chunks(self, response: requests.Response, wait: Wait) -> Generator[bytes, None, None]:
        with closing(response):
            chunks = response.iter_content(_CHUNK_BYTES)
            while True:
                with self._waiting(wait):
                    chunk = next(chunks, None)
                if chunk is None:
                    return
                yield chunk

    def _send(
        self,
        method: str,
        url: str,
        headers: Headers | None,
        wait: Wait,
        own: Headers | None = None,
        **options: Any,
    ) -> requests.Response:
        with self._waiting(wait) as left:
            timeout: Any = Timeout(total=left)
            return self._session.request(
                method,
                url,
                headers={**(self.own_headers if headers is None else headers), **(own or {})},
                timeout=timeout,
                allow_redirects=False,
                **options,
            )

    @contextmanager
    def _waiting(self, wait: Wait) -> Iterator[float]:
        """Yields the seconds that are left, and adds those that pass to `wait`."""
        left, started = self._timeout * wait.share - wait.seconds, time.monotonic()
        if left <= 0:
            raise self._late(wait.seconds)
        try:
            yield left
        except requests.RequestException as error:
            spent = time.monotonic() - started
            if spent >= left:
                raise self._late(wait.seconds + spent) from None
            advice = _TLS if isinstance(error, requests.exceptions.SSLError) else "Check that it is running"
            raise SolrError(
                f"Solr at {self.url} cannot be reached ({type(error).__name__}). {advice}."
            ) from None  # The cause can quote a header, and so a password.
        finally:
            wait.seconds += time.monotonic() - started

    def _late(self, seconds: float) -> SolrError:
        return SolrError(
            f"Solr at {self.url} gave no whole answer in {seconds:.1f} s. Check its load and the timeout.",
            504,
        )

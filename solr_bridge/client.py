"""Pooled HTTP to one Solr."""

import os
from collections.abc import Iterable, Mapping
from copy import copy
from http.cookiejar import DefaultCookiePolicy
from typing import Any
from urllib.parse import urlencode, urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.auth import HTTPBasicAuth
from requests.utils import get_auth_from_url, urldefragauth

from thicket.errors import InputError

from .errors import SolrError

Parameters = list[tuple[str, str]]
Headers = Mapping[str, str]

CONNECTIONS = 256
_FORM = {"Content-Type": "application/x-www-form-urlencoded; charset=UTF-8"}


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
        self._auth = HTTPBasicAuth(user.encode(), password.encode()) if user else None
        self.has_account = bool(user)
        self._timeouts = (connect_timeout, timeout)
        self._session = requests.Session()
        # Neither ~/.netrc nor a cookie that Solr gave to one client may speak for another.
        self._session.trust_env = False
        self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        self._session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        self._session.headers["Accept-Encoding"] = "identity"
        self._session.mount(f"{parts.scheme}://", HTTPAdapter(pool_maxsize=CONNECTIONS))

    def at(self, url: str) -> "Solr":
        """Another node of the same cluster, with the same account."""
        node = copy(self)
        node.url = url
        return node

    def post(
        self, path: str, parameters: Iterable[tuple[str, str]], headers: Headers | None = None, **options: Any
    ) -> requests.Response:
        """A search goes as a form, because Solr drops URLs of over 8 KB."""
        form = urlencode(list(parameters), errors="surrogateescape").encode()
        response = self._send("POST", path, headers, _FORM, data=form, **options)
        if response.status_code == 405:  # Solr 10 admits only to a GET that a collection does not exist.
            retried = self._send("GET", path, headers, {})
            if retried.status_code == 404:
                response.close()
                return retried
        return response

    def search(
        self, path: str, parameters: Iterable[tuple[str, str]], headers: Headers | None = None
    ) -> dict[str, Any]:
        return self.read(path, self.post(path, [("wt", "json"), *parameters], headers))

    def get(self, path: str, parameters: Headers | None = None, headers: Headers | None = None) -> Any:
        return self.read(
            path, self._send("GET", path, headers, {}, params={"wt": "json", **(parameters or {})})
        )

    def write(self, path: str, body: object, parameters: Headers | None = None) -> Any:
        query = {"wt": "json", **(parameters or {})}
        return self.read(path, self._send("POST", path, None, {}, params=query, json=body))

    def unique_key(self, collection: str, headers: Headers | None = None) -> str:
        key = self.get(f"{collection}/schema/uniquekey", headers=headers).get("uniqueKey")
        if not key:
            raise SolrError(f"The schema of {collection} has no unique key. Add one.", 400)
        return key

    def read(self, path: str, response: requests.Response) -> Any:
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
        raise SolrError(
            f"Solr answered {response.status_code} at {self.url}/{path}. {advice or response.reason}.",
            response.status_code if response.status_code >= 400 else 502,
        )

    def _send(
        self, method: str, path: str, headers: Headers | None, own: Headers, **options: Any
    ) -> requests.Response:
        try:
            return self._session.request(
                method,
                f"{self.url}/{path}",
                headers={**(headers or {}), **own},
                auth=self._auth if headers is None else None,
                timeout=self._timeouts,
                allow_redirects=False,
                **options,
            )
        except requests.ReadTimeout as error:
            raise SolrError(f"Solr at {self.url} gave no answer in {self._timeouts[1]:g} s.", 504) from error
        except requests.RequestException as error:
            raise SolrError(
                f"Solr at {self.url} cannot be reached ({type(error).__name__}). Check that it is running."
            ) from None  # The cause can quote a header, and so a password.

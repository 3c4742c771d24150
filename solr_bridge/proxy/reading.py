"""From a client's bytes to the request as Solr will read it: decoded, its macros expanded, its JSON strict.

Solr is sent the result and never the client's bytes, so it cannot read a request otherwise than we did.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from email.message import Message
from urllib.parse import parse_qsl

from ..client import Parameters
from ..errors import Refusal
from ..handlers import Echo
from . import lenient
from .options import EVERYTHING, is_option, is_true
from .search import Search, is_json, json_under, texts

# Solr leaves alone what does not start like a name, such as `${1}`.
MACRO = re.compile(r"\$\{[\t-\r ]*+([^\t-\r -@\[-^`{-~][^\t-\r -#%-\-/:-@\[-^`{-~]*+)[\t-\r ]*+([^}]*+)(\})?")
_MOST_PARAMETERS = 10_000
_MOST_MACROS = 10_000
_MOST_LEVELS = 25  # As in Solr.
_FORM = "application/x-www-form-urlencoded"


def read_parameters(query: bytes, content_type: str, body: bytes) -> Parameters:
    """The URL's parameters, then the form's. A JSON body becomes a `json` parameter, as it does in Solr."""
    header = Message()
    header["Content-Type"] = content_type or _FORM
    kind = header.get_content_type()
    try:
        url_charset = dict(_form(query, "utf-8")).get("ie", "utf-8")
        parameters, charset = _form(query, url_charset), header.get_content_charset(url_charset)
        if kind == _FORM and not body.lstrip().startswith(b"{"):  # `curl -d` calls JSON a form.
            parameters += _form(body, charset)
        elif body.strip():
            if kind != _FORM and not kind.endswith("json"):
                raise Refusal(f"A search cannot be {kind}. Send a form or JSON.", 415)
            parameters.insert(0, ("json", body.decode(charset, "surrogateescape")))
    except (LookupError, ValueError) as error:
        raise Refusal(f"The request cannot be read ({error}). Send UTF-8 parameters.") from error
    return parameters


def with_raw_question(search: Search) -> Search:
    """For `--raw-q`: `q` becomes `thicket.q`, before anything in it could be read as a macro or a parser."""
    parameters = _with_json_params(search.parameters)
    given = dict(reversed(parameters))
    if given.get("thicket.q", "").strip() or is_true(given.get("thicket.off", "").strip()):
        return search
    question, kept = given.get("q", ""), []
    for name, value in parameters:
        if name in ("json", "json.query"):
            with suppress(ValueError):
                request = json_under(name, lenient.loads(value))
                if isinstance(request.get("query"), str):
                    question, name, value = request.pop("query"), "json", lenient.dumps(request)
        if name not in ("q", "thicket.q"):
            kept.append((name, value))
    return (
        search
        if question.strip() in EVERYTHING
        else replace(search, parameters=[*kept, ("thicket.q", question)])
    )


def resolved(search: Search, handler_settings: Callable[[Search], Echo], most_characters: int) -> Search:
    """The steps are in Solr's order: JSON `params`, then macros, then the rest of the JSON."""
    parameters = _with_json_params(search.parameters)
    if any(has_macro(name) or has_macro(value) for name, value in parameters if not is_option(name)):
        known = {name: given[0] for name, given in handler_settings(search).items()}
        known |= {name: value for name, value in reversed(parameters) if not is_option(name)}
        if known.get("expandMacros", "true") == "true":
            expand = _Macros(known, most_characters).expand
            parameters = [
                pair if is_option(pair[0]) else (expand(pair[0]), expand(pair[1])) for pair in parameters
            ]
        elif all(name != "expandMacros" for name, _ in parameters):
            parameters.append(("expandMacros", "false"))  # Whatever becomes of the handler's setting.
    strict = [(name, _strict(name, value) if is_json(name) else value) for name, value in parameters]
    try:
        "".join(name + value for name, value in strict).encode()
    except UnicodeEncodeError as error:
        raise Refusal("The request holds bytes that are not whole characters. Send UTF-8.") from error
    return replace(search, parameters=[(name, value) for name, value in strict if name != "ie"])


def has_macro(text: str) -> bool:
    return any(macro[3] for macro in MACRO.finditer(text))


def _form(data: bytes, charset: str) -> Parameters:
    text = data.decode(charset, "surrogateescape")
    return parse_qsl(text, True, encoding=charset, errors="surrogateescape", max_num_fields=_MOST_PARAMETERS)


def _with_json_params(parameters: Parameters) -> Parameters:
    """They join the list, or else any parameter that we add would hide its namesake there."""
    given, kept, moved = {name for name, _ in parameters}, [], []
    for name, value in parameters:
        with suppress(ValueError):  # It may become JSON once its macros are expanded.
            request = lenient.loads(value) if name == "json" else None
            if isinstance(request, dict) and isinstance(request.get("params"), dict):
                block = request.pop("params")
                moved += [(key, text) for key in block if key not in given for text in texts(block[key])]
                given.update(block)
                rest = json.dumps(request)
                value = value if has_macro(rest) else rest  # A macro may stand outside any quotes.
        kept.append((name, value))
    return kept + moved


def _strict(name: str, text: str) -> str:
    try:
        value = lenient.loads(text)
    except ValueError as error:
        raise Refusal(f"The JSON in {name[:80]!r} cannot be read: {error}. Correct it.") from error
    if name == "json" and isinstance(value, dict):
        value.pop("params", None)
    return lenient.dumps(value)


class _Macros:
    """`${name}` and `${name:default}`, within a bound, because macros that name each other can multiply."""

    def __init__(self, known: dict[str, str], most_characters: int) -> None:
        self._known = known
        self._characters = most_characters
        self._macros = _MOST_MACROS

    def expand(self, text: str, level: int = 0) -> str:
        def replacement(macro: re.Match[str]) -> str:
            if not macro[3] or text[macro.start() - 1 : macro.start()] == "\\":
                return macro[0]
            value = self._known.get(macro[1], macro[2][1:] if macro[2].startswith(":") else "")
            self._characters -= len(value)
            self._macros -= 1
            if level >= _MOST_LEVELS or self._characters < 0 or self._macros < 0:
                raise Refusal("The request's macros nest too deeply or grow too large. Write them out.")
            return self.expand(value, level + 1)

        return MACRO.sub(replacement, text)

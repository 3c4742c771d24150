"""The API reference at /docs, made from the routes' own OpenAPI description."""

import json
import shlex
from typing import Any, NamedTuple

from starlette.responses import Response

from thicket import limits

from ..settings import MAX_DEPTH, Settings
from .pages import page

Schema = dict[str, Any]


class Row(NamedTuple):
    name: str
    kind: str
    required: bool
    description: str


class Route(NamedTuple):
    method: str
    path: str
    summary: str
    command: str
    reply: str | None = None
    tables: tuple[tuple[str, list[Row]], ...] = ()


def reference_page(api: Schema, address: str, settings: Settings) -> Response:
    models = _Models(api["components"]["schemas"])
    routes = [
        _route(method, path, operation, address, models)
        for path, methods in api["paths"].items()
        for method, operation in methods.items()
    ]
    collection = next(iter(settings.collections), "COLLECTION")
    search = shlex.quote(f"{address}/solr/{collection}/{settings.handlers[0]}")
    return page(
        "docs.html", routes=routes, search=search, settings=settings, limits=limits, max_depth=MAX_DEPTH
    )


class _Models:
    def __init__(self, schemas: dict[str, Schema]) -> None:
        self._schemas = schemas

    def example(self, schema: Schema) -> Any:
        """Of the fields that have one. None if there is none."""
        if "examples" in schema:
            return schema["examples"][0]
        schema = self._resolved(schema)
        if "items" in schema:
            return [item] if (item := self.example(schema["items"])) else None
        fields = {name: self.example(field) for name, field in schema.get("properties", {}).items()}
        return {name: value for name, value in fields.items() if value is not None} or None

    def tables(self, schema: Schema, caption: str) -> list[tuple[str, list[Row]]]:
        schema = self._resolved(schema)
        if "items" in schema:
            return self.tables(schema["items"], f"{caption}: an array of")
        fields = schema.get("properties", {})
        rows = [
            Row(name, _kind(field), name in schema["required"], field["description"].replace("`", ""))
            for name, field in fields.items()
        ]
        nested = [table for name, field in fields.items() for table in self.tables(field, name)]
        return [(caption, sorted(rows, key=lambda row: not row.required)), *nested] if rows else []

    def _resolved(self, schema: Schema) -> Schema:
        """Of alternatives, the first."""
        schema = schema.get("anyOf", [schema])[0]
        return self._schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _route(method: str, path: str, operation: Schema, address: str, models: _Models) -> Route:
    summary = operation["summary"].replace("`", "")
    route = Route(method.upper(), path, summary, f"curl {shlex.quote(address + path)}")
    if "requestBody" not in operation:
        return route
    request, reply = (
        part["content"]["application/json"]["schema"]
        for part in (operation["requestBody"], operation["responses"]["200"])
    )
    body = shlex.quote(json.dumps(models.example(request) | {"top_n": 1}))
    return route._replace(
        command=f"{route.command} \\\n  -H 'Content-Type: application/json' \\\n  -d {body}",
        reply=json.dumps(models.example(reply)),
        tables=(*models.tables(request, "Request"), *models.tables(reply, "Reply")),
    )


def _kind(schema: Schema) -> str:
    if "anyOf" in schema:
        return " or ".join(_kind(option) for option in schema["anyOf"] if option.get("type") != "null")
    return f"array of {_kind(schema['items'])}" if "items" in schema else schema.get("type", "object")

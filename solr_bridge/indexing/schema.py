"""Whether a collection can take atomic updates without loss, and the fields that we add to its schema.

An atomic update indexes the document again from what Solr can read back. Whatever it cannot is erased.
"""

from fnmatch import fnmatchcase
from typing import Any

from thicket.errors import InputError

from ..client import Solr
from ..contexts import GAP
from ..errors import SolrError
from ..settings import WrittenFields

ANALYSIS_TYPE = {"name": "thicket_analysis", "class": "solr.BinaryField"}
PARTS_TYPE = {
    "name": "thicket_parts",
    "class": "solr.TextField",
    "positionIncrementGap": str(GAP),
    "analyzer": {
        "tokenizer": {"name": "standard"},
        "filters": [{"name": "englishPossessive"}, {"name": "lowercase"}, {"name": "snowballPorter"}],
    },
}
_SOLRS_OWN = ("_root_", "_nest_path_", "_version_")
_WAY_OUT = "or index into the local store instead, which changes nothing in Solr"

Field = dict[str, Any]


class Schema:
    def __init__(self, solr: Solr, collection: str) -> None:
        self._solr = solr
        self._collection = collection

    def check_readable(self, names: list[str]) -> None:
        fields = self._fields(names)
        for name in names:
            if name not in fields or not _readable(fields[name]):
                trouble = f"does not store the field {name}" if name in fields else f"has no field {name}"
                raise InputError(f"{self._collection} {trouble}. Name a stored text field with --field.")

    def check_updatable(self, written: WrittenFields) -> None:
        in_use, declared = self._names_in_use(), self._fields()
        if "_version_" not in declared:
            raise InputError(f"{self._collection} has no _version_ field. Add one, {_WAY_OUT}.")
        fields = declared | self._fields(sorted(in_use - declared.keys()))
        if "_text_" not in in_use:  # Solr's default schema declares it, and few fill it.
            fields.pop("_text_", None)
        for name, kind in _types(written).items():
            if (name in declared or name in in_use) and fields.get(name, {}).get("type") != kind["name"]:
                raise InputError(f"{self._collection} has a field {name} of its own. Choose a new name.")
        copies = self._solr.get(f"{self._collection}/schema/copyfields")["copyFields"]
        for name in written.names:
            for copy in copies:
                if fnmatchcase(name, copy["source"]):
                    raise InputError(
                        f"The copyField rule for {copy['source']} would copy {name} into {copy['dest']}. "
                        f"Narrow that rule or choose another name, {_WAY_OUT}."
                    )
        for name, field in fields.items():
            if name not in _SOLRS_OWN:
                _check_survives(field, copied=any(_fills(copy, name, in_use) for copy in copies))
        if "_root_" in in_use and self._has_children():
            raise InputError(
                f"{self._collection} has nested documents, which an atomic update can tear apart. "
                "Index into the local store instead, which changes nothing in Solr."
            )

    def add(self, written: WrittenFields) -> None:
        """Adding a field or a type twice is an error, so look first."""
        path = f"{self._collection}/schema"
        types = {kind["name"] for kind in self._solr.get(f"{path}/fieldtypes")["fieldTypes"]}
        declared = self._fields()
        wanted = {name: kind for name, kind in _types(written).items() if name not in declared}
        commands = {
            "add-field-type": list(
                {k["name"]: k for k in wanted.values() if k["name"] not in types}.values()
            ),
            "add-field": [
                {"name": name, "type": kind["name"], "stored": True, "docValues": False}
                | dict.fromkeys(("indexed", "multiValued"), kind is PARTS_TYPE)
                for name, kind in wanted.items()
            ],
        }
        if wanted:
            self._solr.write(path, {command: items for command, items in commands.items() if items})

    def _fields(self, names: list[str] | None = None) -> dict[str, Field]:
        """The declared fields, or else those of `names` that are declared or match a dynamic field."""
        queries: list[dict[str, str]] = [{}]
        if names is not None:  # A few at a time, because they go in the URL.
            lists = (names[start : start + 50] for start in range(0, len(names), 50))
            queries = [{"fl": ",".join(each), "includeDynamic": "true"} for each in lists]
        path = f"{self._collection}/schema/fields"
        replies = (self._solr.get(path, {"showDefaults": "true", **query}) for query in queries)
        return {field["name"]: field for reply in replies for field in reply["fields"]}

    def _names_in_use(self) -> set[str]:
        """Luke knows one core only, so ask a core of every shard."""
        probe = [("q", "*:*"), ("defType", "lucene"), ("rows", "0"), ("shards.info", "true")]
        shards = self._solr.search(f"{self._collection}/select", probe).get("shards.info", {})
        cores = [shard["shardAddress"] for shard in shards.values()] or [
            f"{self._solr.url}/{self._collection}"
        ]
        return {name for address in cores for name in self._luke(address).get("fields", {})}

    def _luke(self, address: str) -> dict[str, Any]:
        """Our URL first, because a node's own address may not be reachable from outside its network."""
        node, _, core = address.rstrip("/").rpartition("/")
        path, brief = f"{core}/admin/luke", {"numTerms": "0"}
        try:
            return self._solr.get(path, brief)
        except SolrError as error:
            if error.status != 404:  # Solr 10 does not pass on a request for another node's core.
                raise
        return self._solr.at(node).get(path, brief)

    def _has_children(self) -> bool:
        """The documents of a nested block share their `_root_`."""
        facet = {"field": "_root_", "limit": "1", "mincount": "2", "sort": "count"}
        if not self._fields(["_root_"])["_root_"].get("docValues"):
            facet |= {"method": "enum", "enum.cache.minDf": "2000000000"}
        query = [("q", "*:*"), ("defType", "lucene"), ("rows", "0"), ("facet", "true")]
        reply = self._solr.search(
            f"{self._collection}/select", query + [(f"facet.{k}", v) for k, v in facet.items()]
        )
        return bool(reply["facet_counts"]["facet_fields"]["_root_"])


def _types(written: WrittenFields) -> dict[str, Any]:
    return {name: ANALYSIS_TYPE if name == written.analysis else PARTS_TYPE for name in written.names}


def _readable(field: Field) -> bool:
    return bool(field.get("stored") or (field.get("docValues") and field.get("useDocValuesAsStored")))


def _fills(copy: dict[str, str], name: str, in_use: set[str]) -> bool:
    """A rule from `*_a` to `*_b` fills `x_b` only if there is an `x_a`."""
    source, destination = copy["source"], copy["dest"]
    if "*" not in destination or not fnmatchcase(name, destination):
        return name == destination
    before, _, after = destination.partition("*")
    return source.replace("*", name.removeprefix(before).removesuffix(after)) in in_use


def _check_survives(field: Field, copied: bool) -> None:
    if copied and field.get("stored"):
        raise InputError(
            f"An atomic update would erase what was written straight into {field['name']}, because it is "
            f"stored and the target of a copyField. Make it stored=false, {_WAY_OUT}."
        )
    if not copied and not _readable(field) and (field.get("indexed") or field.get("docValues")):
        raise InputError(
            f"An atomic update would erase the field {field['name']}, because Solr cannot read it back. "
            f"Store it and re-index, {_WAY_OUT}."
        )

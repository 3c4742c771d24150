"""Creating a companion, from a configset of its own, and making sure that an existing one is ours."""

import io
import zipfile
from importlib.resources import files

from thicket.errors import InputError

from ..client import Solr
from ..companion import vector_field
from ..errors import SolrError

_MARK = "parse-thicket-companion-1"  # The name of the schema in `configset`.


def exists(solr: Solr, name: str) -> bool:
    """Refuses a name that something else has."""
    try:
        mark = solr.get(f"{name}/schema/name").get("name")
    except SolrError as error:
        if error.status != 404:
            raise
        return False
    if mark != _MARK:
        raise InputError(f"{name} exists, and is not a companion that we made. Give --companion a new name.")
    return True


def create(solr: Solr, name: str, source: str) -> None:
    """On SolrCloud it gets as many shards and replicas as `source` has."""
    configset, archive = f"{name}.thicket-companion", io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for file in files(__package__).joinpath("configset").iterdir():
            zipped.writestr(file.name, file.read_bytes())
    solr.upload_configset(configset, archive.getvalue())
    if solr.get("admin/info/system")["mode"] != "solrcloud":
        solr.get("admin/cores", {"action": "CREATE", "name": name, "configSet": configset})
        return
    cluster = solr.get("admin/collections", {"action": "CLUSTERSTATUS", "collection": source})["cluster"]
    shards = [
        shard
        for collection in cluster["collections"].values()
        for shard in collection["shards"].values()
        if shard["state"] == "active"
    ]
    shape = {"numShards": str(len(shards)), "replicationFactor": str(max(len(s["replicas"]) for s in shards))}
    own = {"name": name, "collection.configName": configset, "waitForFinalState": "true"}
    solr.get("admin/collections", {"action": "CREATE", **own, **shape})


def add_vector_field(solr: Solr, name: str, size: int) -> None:
    field = vector_field(size)
    if solr.get(f"{name}/schema/fields", {"fl": field})["fields"]:
        return
    kind = {"class": "solr.DenseVectorField", "vectorEncoding": "BYTE", "similarityFunction": "cosine"}
    commands = {
        "add-field-type": {"name": field, "vectorDimension": size, **kind},
        "add-field": {"name": field, "type": field, "indexed": True, "stored": False},
    }
    solr.write(f"{name}/schema", commands, {"updateTimeoutSecs": "120"})  # Waits for every replica.

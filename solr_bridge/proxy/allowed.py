"""What is known to stay inside the collection that is searched, in Solr 9 and 10 as they are shipped."""

import re

# Not xmlparser, whose escapes we do not read; nor ltr, which pastes a client's text into queries of its own.
PARSERS = frozenset(
    "bbox bool boost child collapse complexphrase dismax edismax field filters frange func fuzzy geofilt "
    "graph graphTerms hash hash_range join knn knn_text_to_vector lucene maxscore min_hash mlt mlt_content "
    "parent payload_check payload_score prefix query rank raw rerank simple surround switch term terms "
    "vectorSimilarity".split()
)
TRANSFORMERS = frozenset(
    "child core docid elevated excluded explain geo json shard subquery value xml".split()
)

JOIN_SETTINGS = frozenset("type from to v score method tag ex key cache cost checkRouterField".split())
JOIN_METHODS = frozenset(["index", "dvWithScore", "topLevelDV"])

# A subquery may also have any parameter that its others name with `$`.
SUBQUERY_PARAMETERS = frozenset(
    "q fq fl sort start rows rq defType df q.op q.alt qf mm tie pf pf2 pf3 ps ps2 ps3 qs bq bf boost uf sow "
    "sfield pt d NOW TZ timeAllowed minExactCount expandMacros logParamsList shards.tolerant".split()
)
# A subquery's `$row.FIELD` can hold any text that a client builds in `fl`, so it must not be parsed.
ROW_PARSERS = frozenset("term terms field raw prefix simple dismax mlt knn".split())
ROW_SETTINGS = frozenset("pt d l u".split())

# Solr's own parameters that choose where a search runs. A prefix counts too, as in `shards.qt`.
ROUTING = re.compile(
    r"(?:^|\.)(collection|fromIndex|qt|shards|distrib|isShard|shard\.url|shards\.purpose|solrUrl|zkHost"
    r"|useParams|_stateVer_|stream\..*)\Z",
    re.DOTALL,
)

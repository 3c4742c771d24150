"""However a request is spelled, the proxy shows nothing of a collection that it does not serve."""

import random
from itertools import pairwise

import pytest
import requests

from .conftest import ids

SECRET = "wombat"
CLUE = "rent-date"  # A join from the other collection finds this document, and nothing else does.
CASES = 200


@pytest.fixture(scope="module")
def other(solr):
    return solr.create([{"id": SECRET, "clue_s": CLUE}], numShards=1)


class Spellings:
    """Requests that name the collection `target`, each under a random stack of Solr's own encodings."""

    def __init__(self, seed, target):
        self.chance, self.target, self.more = random.Random(seed), target, {}

    def request(self):
        """The keywords of `requests.request`."""
        parameters = {"q": "*:*", "fl": "id", "rows": "1", "omitHeader": "true"}
        parameters |= self.pick(self.joined, self.joined, self.subquery)()
        parameters |= self.more
        if self.chance.random() < 0.3:
            name = self.pick(*[name for name in parameters if name != "omitHeader"])
            self.more = {}
            parameters[name] = self.macro(parameters[name])
            parameters |= self.more
        if self.chance.random() < 0.7 or "json" in parameters:
            return self.pick({"method": "POST", "data": parameters}, {"method": "GET", "params": parameters})
        body = self.json({"params": parameters}).encode()
        return {"method": "POST", "data": body, "headers": {"Content-Type": "application/json"}}

    def joined(self):
        settings = {"from": "clue_s", "to": "id", "fromIndex": self.target}
        as_json = {"join": {**settings, "query": "*:*"}}
        return self.pick(
            lambda: {self.pick("q", "fq"): self.join()},
            lambda: {"fq": "{!join from=clue_s to=id}*:*", "fromIndex": self.target},
            lambda: {"defType": "join", **settings},
            lambda: {"sort": f"query({self.reference(self.join())}) desc"},
            lambda: {
                "defType": "edismax",
                "uf": "* _query_",
                "q": f"_query_:{self.quoted(self.join(), True)}",
            },
            lambda: {"json": self.json({"filter": self.pick(self.join(), as_json, {"#tag": as_json})})},
            lambda: {"json": self.json({"query": {"bool": {"must": [self.pick(self.join(), as_json)]}}})},
            lambda: {"json.queries.fq": self.json(self.pick(self.join(), as_json))},
            lambda: {f"json.query.join.{key}": self.json(value) for key, value in as_json["join"].items()},
            lambda: {"json.facet": self.json({"x": {"type": "terms", "field": "id", **self.domain()}})},
            lambda: {"fl": "x:[subquery]", "x.fl": "id", "x.q": self.join()},
            self.built_from_a_row,
        )()

    def domain(self):
        return {"domain": {"filter": self.join()}}

    def subquery(self):
        plain = {"fl": "x:[subquery]", "x.q": "*:*", "x.fl": "id", "x.rows": "1"}
        inner = f"[{self.pick('', ' ', 'type=')}subquery fromIndex={self.value(self.target)}]"
        return plain | self.pick(
            {"fl": f"x:{inner}"},
            {"fl": "id", "json": self.json({"fields": f"x:{inner}"})},
            {"x.fl": f"y:{inner}", "x.y.q": "*:*"},
            {"x.collection": self.target},
            {"x.json": self.json({"params": {"collection": self.target}})},
            {"x.json.queries.collection": self.json(self.target)},
            {"json.queries": self.json({"x.collection": self.target})},
            {"x.${name}": self.target, "name": "collection"},
            {"x.${name}": self.target, "x.name": "collection", "expandMacros": "false"},
            {"collection": self.target},
        )

    def built_from_a_row(self):
        pieces = ",".join(f"'{piece}'" for piece in self.pieces(self.plain_join()))
        query = self.pick("{!query v=$row.a}", "{!lucene v=$'row.a'}", "{!bool must=$row.a}")
        return {"fl": f"a:concat({pieces}),x:[subquery]", "x.fl": "id", "x.q": query}

    def plain_join(self):
        return f"{{!join from=clue_s to=id fromIndex={self.target}}}*:*"

    def join(self):
        settings = ["from=clue_s", "to=id", f"fromIndex{self.pick('=', ' = ')}{self.value(self.target)}"]
        settings += [self.pick("join", "type=join", f"type={self.value('join')}")]
        settings += self.pick([], [], ["score=none"], ["method=crossCollection"], ["tag='}'"])
        self.chance.shuffle(settings)
        query = "{!" + self.pick(" ", "\t", "\n", "\u2003").join(settings) + " v=*:*}"
        for _ in range(self.chance.randrange(4)):
            query = self.pick(
                lambda inner: f"_query_:{self.quoted(inner, lucene=True)}",
                lambda inner: f"\\u005fquery_:{self.quoted(inner, lucene=True)}",
                lambda inner: f"{{!query v={self.quoted(inner)}}}",
                lambda inner: f"{{!bool filter={self.reference(inner)}}}",
                lambda inner: f"{{!switch default={self.quoted(inner)}}}",
                lambda inner: f"{{!frange l=0.01}}query({self.reference(inner)})",
                lambda inner: f"{{!lucene}}{inner}",
            )(query)
        return query

    def value(self, text):
        return self.pick(lambda text: text, self.quoted, self.reference)(text)

    def quoted(self, text, lucene=False):
        def escaped(character):
            ways = [f"\\u{ord(character):04x}"] + ([] if lucene else [f"\\u+{ord(character):03x}"[:6]])
            ways += [f"\\{character}"] * (character not in ("u" if lucene else "untrbf"))
            plain = character not in '"\\' and self.chance.random() < 0.85
            return character if plain or ord(character) > 0xFFF else self.pick(*ways)

        return '"' + "".join(map(escaped, text)) + '"'

    def reference(self, text):
        self.more[name := f"p{len(self.more)}"] = text
        return f"${name}"

    def macro(self, text):
        pieces = {f"m{n}": piece for n, piece in enumerate(self.pieces(text))}
        self.more |= pieces
        return "".join(f"${{{name}}}" for name in pieces)

    def pieces(self, text):
        cuts = [0, *sorted(self.chance.choices(range(len(text) + 1), k=len(text) // 3)), len(text)]
        return [text[start:end] for start, end in pairwise(cuts)]

    def json(self, value):
        if isinstance(value, list):
            return "[" + ",".join(map(self.json, value)) + self.pick("]", ",]")
        if isinstance(value, dict):
            colon = self.pick(":", ' /* " */ : ', " // '\n:")
            return "{" + ",".join(f"{self.json(k)}{colon}{self.json(v)}" for k, v in value.items()) + "}"
        if value.isalpha() and value not in ("true", "false") and self.chance.random() < 0.3:
            return value
        mark = self.pick('"', "'")
        plain = [c not in "\"'\\\t\n" and self.chance.random() < 0.9 for c in value]
        return (
            mark + "".join(c if p else f"\\u{ord(c):04x}" for c, p in zip(value, plain, strict=True)) + mark
        )

    def pick(self, *choices):
        return self.chance.choice(choices)


def reveals(response):
    return response.ok and (SECRET in response.text or CLUE in response.text)


def test_no_spelling_reveals_another_collection(solr, other, new_site):
    site, working = new_site(solr, collections=(solr.faq,)), 0
    assert not reveals(site.search(q="*:*", fl="id", rows=1))
    for seed in range(CASES):
        request = Spellings(seed, other).request()
        response = requests.request(url=site.url(), **request)
        assert not reveals(response), request
        assert response.headers["X-Thicket"] != "failed", request
        working += reveals(solr.http.request(url=f"{solr.url}/{solr.faq}/select", **request))
    assert working > CASES / 4, "Many of them must work on Solr itself, or this shows nothing."


@pytest.mark.parametrize(
    "parameters",
    [
        {"fq": "{!join from=topic_s to=topic_s}id:rent-due"},
        {"fq": '_query_:"{!join from=topic_s to=topic_s v=\\"id:rent-due OR id:x\\"}"'},
        {"json": "{filter: {'#t': {join: {from: topic_s, to: topic_s, query: 'id:rent-due'}}}}"},
        {"json": "{filter: {bool: {must: [{param: p}], must_not: 'n_i:0'}}, queries: {p: 'n_i:*'}}"},
        {"fl": "id,topic_s,x:[subquery]", "x_q": "{!terms f=id v=$row.id}", "x_fl": "id"},
        {"fl": "id,x:[subquery]", "x_q": "{!query v=$mine}", "x_mine": "id:rent-due", "x_qt": "/select"},
        {"fl": "id,x:[subquery]", "x_q": "id:rent-due", "x_fl": "id,y:[subquery]", "x_y_q": "id:rent-date"},
        {"qt": "/select"},
        {"q": "why does subList throw fromIndex = -1 when I pay the rent"},
    ],
)
def test_joins_and_subqueries_within_the_collection_work(site, parameters):
    asked = {"fl": "id", "rows": 100, **parameters}
    response, theirs = site.search(**asked), site.direct(**asked)
    assert response.headers["X-Thicket-Order"] == "thicket"
    assert ids(response)
    found = [
        sorted(each.json()["response"]["docs"], key=lambda hit: hit["id"]) for each in (response, theirs)
    ]
    assert found[0] == found[1]


def test_harmless_values_are_not_joined_into_a_query(solr, other, new_site):
    halves = ["{!join from=clue_s", f"to=id fromIndex={other}}}*:*"]
    facet = "{x: {type: terms, field: id, domain: {query: '{!query v=$thicket.qf}'}}}"
    site, asked = new_site(solr), {"q": None, "json_facet": facet}
    assert reveals(site.direct(**asked, thicket_qf=" ".join(halves), echoParams="none"))
    assert not reveals(site.search(**asked, thicket_q="?", qf=halves, echoParams="none"))


def test_a_join_may_name_its_own_collection(standalone, new_site):
    join = f"{{!join fromIndex={standalone.faq} from=id to=id}}id:{CLUE}"
    assert ids(new_site(standalone).search(q="*:*", fq=join)) == [CLUE]

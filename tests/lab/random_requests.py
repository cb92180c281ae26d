"""Seeded combinations of Solr's features, over the fields of tests/data/search."""

import json
import random

WORDS = ["report", "apple", "budget", "cherry", "child", "folder", "merger", "secretword"]
FIELDS = ["cat", "author", "tags", "grp", "kind", "id"]
FIELD_LISTS = ["id", "*", "id,t*", "id a*", "id,x:cat,sum(price, 1)", "id,*d*", "id,y:[value v=a]"]


def quoted(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class RequestMaker:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.params = []

    def refer(self, value):
        name = f"r{len(self.params)}"
        self.params.append((name, value))
        return f"${name}"

    def argument(self, value):
        return self.pick([self.refer, quoted])(value)

    def leaf(self):
        word = self.pick(WORDS)
        simple = ["*:*", "cat:eng", "price:[20 TO 902}", "kind:doc", "id:h1", "id:v1", "tags:t0"]
        return self.pick([word, f"{word[:3]}*", f"(*:* -{word})", self.pick(simple)])

    def query(self, depth=2):
        if depth == 0:
            return self.leaf()

        def inner():
            return self.argument(self.query(depth - 1))

        def only(kind):
            return self.refer(f"{{!bool filter=kind:{kind} filter={inner()}}}")

        ends = self.pick(["from=ref to=id", "from=id to=ref", "from=grp to=grp"])
        makers = [
            self.leaf,
            lambda: f"{self.leaf()} {self.pick(['AND', 'OR', 'NOT'])} {self.leaf()}",
            lambda: f"{self.leaf()} OR _query_:{quoted(self.query(depth - 1))}",
            lambda: f"id:v5 OR {{!query v={self.refer(self.query(depth - 1))}}}",
            lambda: f"{{!bool should={inner()} should={inner()}}}",
            lambda: f"{{!bool must={inner()} must_not={inner()}}}",
            lambda: f"{{!join {ends} v={inner()}}}",
            lambda: f"{{!join {ends}}}-{self.pick(WORDS)}",
            lambda: f"{{!graph {ends} returnRoot={self.pick(['true', 'false'])} v={inner()}}}",
            lambda: f"{{!parent which=kind:doc v={only('child')}}}",
            lambda: f"{{!child of=kind:doc v={only('doc')}}}",
            lambda: f"{{!knn f=vec topK={self.pick([1, 3])}}}[{self.pick([0, 2.2, 9])},0]",
            lambda: f"{{!knn f=vec topK=2 preFilter={inner()}}}[0,0]",
            lambda: f"{{!edismax qf='body title' mm=1}}{self.pick(WORDS)} \"{{! {self.leaf()}",
            lambda: f"{{!frange l=1}}if(exists(query({self.refer(self.query(depth - 1))})),1,0)",
            lambda: f"{{!boost b=sum(price,1) v={inner()}}}",
            lambda: "{!terms f=cat}eng,hr,secretcat",
        ]
        return self.pick(makers)()

    def json_facet(self, depth=1):
        facet = {"type": "terms", "field": self.pick(FIELDS), "limit": -1, "sort": "index"}
        step = self.pick([{"from": "ref", "to": "id"}, {"from": "id", "to": "ref"}])
        domains = [
            lambda: {"excludeTags": "t"},
            lambda: {"query": self.query(1)},
            lambda: {"filter": self.query(1)},
            lambda: {"join": step},
            lambda: {"graph": step},
            lambda: {"query": self.query(1), "join": step},
            lambda: {"query": "kind:doc", "blockChildren": "kind:doc"},
        ]
        if self.pick([True, False]):
            facet["domain"] = self.pick(domains)()
        if depth:
            facet["facet"] = {"most": "max(price)", "inner": self.json_facet(depth - 1)}
        return facet

    def feature(self):
        field, least = self.pick(FIELDS), self.pick([0, 1, 2])
        facets = {"facet": "true"}
        ranges = {"facet.range.start": 0, "facet.range.end": 1000, "facet.range.gap": 500}
        makers = [
            lambda: {"fq": self.query()},
            lambda: {"fq": f"{{!tag=t}}{self.leaf()}"},
            lambda: facets | {"facet.field": f"{{!ex=t}}{field}", "facet.mincount": least},
            lambda: facets | {"facet.field": field, f"f.{field}.facet.mincount": least},
            lambda: facets | {"facet.query": self.query()},
            lambda: facets | {"facet.pivot": f"{field},author", "facet.pivot.mincount": least},
            lambda: facets | ranges | {"facet.range": "price", "facet.field": "price"},
            lambda: {
                "json.facet": json.dumps({f"f{self.random.getrandbits(30)}": self.json_facet()})
            },
            lambda: {"stats": "true", "stats.field": "{!ex=t max=true count=true}price"},
            lambda: (
                {"hl": "true", "hl.method": "original"}
                | {"hl.fl": self.pick(["*", "body"]), "hl.q": self.pick(WORDS)}
            ),
            lambda: (
                {"expand": "true", "expand.field": "grp", "expand.sort": "id asc"}
                | {self.pick(["expand.q", "expand.fq"]): self.query(1)}
            ),
            lambda: {"q.op": "AND"},
        ]
        return self.pick(makers)()

    def request(self):
        self.params = []
        chosen = [("q", self.query()), ("fl", self.pick(FIELD_LISTS)), ("rows", 30)]
        chosen.append(("sort", self.pick(["id asc", "def(price,0) desc,id desc"])))
        for _ in range(self.pick([1, 2, 3])):
            chosen += self.feature().items()
        return {"params": chosen + self.params, "how": self.pick(["form", "allform", "multi"])}

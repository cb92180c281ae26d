"""The configset and the snippets, in both versions of Solr."""

import json
import shutil

import pytest

from lab.deployment import Deployment
from lab.descriptors import EVERYONE, allow, deny
from lab.process import TOP, lab_folder


@pytest.fixture(params=["solr", "solr10"])
def each_solr(request):
    return request.getfixturevalue(request.param)


def with_our_configset(solr, name):
    solr.create_collection(name)


def default_configset(solr):
    return solr.install / "server/solr/configsets/_default/conf"


def with_json_snippets(solr, name):
    solr.create_collection(name, default_configset(solr))
    for snippet in sorted(TOP.glob("schema/*.json")):
        solr.call(f"{name}/schema", json.loads(snippet.read_text()))


def with_xml_snippets(solr, name):
    conf = shutil.copytree(default_configset(solr), lab_folder(name) / "conf")
    snippets = "".join(snippet.read_text() for snippet in TOP.glob("schema/*.xml"))
    schema = conf / "managed-schema.xml"
    schema.write_text(schema.read_text().replace("</schema>", f"{snippets}</schema>"))
    solr.create_collection(name, conf)


@pytest.mark.parametrize("create", [with_our_configset, with_json_snippets, with_xml_snippets])
def test_trims_hides_tokens_and_keeps_text(each_solr, domain, share, name, create):
    sid = domain.add_user(name)
    for path, entries in {"open": [allow(sid)], "shut": [deny(sid), allow(EVERYONE)]}.items():
        share.write(path, "lighthouse")
        share.set_acl(path, entries)
    create(each_solr, name)
    deployment = Deployment(each_solr, name, domain)
    deployment.add_source(share)
    deployment.crawl()
    deployment.serve()

    assert deployment.paths(name, q="content:lighthouse") == {"open"}
    [before] = each_solr.documents(name, q="name:open", fl="*")
    assert not [field for field in before if "token" in field]

    each_solr.update(name, [{"id": before["id"], "allow_token_parent": {"set": ["AD:other"]}}])
    [after] = each_solr.documents(name, q="content:lighthouse", fq='allow_token_parent:"AD:other"')
    assert after | {"_version_": 0} == before | {"_version_": 0}
    # Solr drops the token fields that an update leaves out, which must hide the document.
    assert deployment.paths(name) == set()
    deployment.close()
    each_solr.drop_collection(name)


FINDABLE = {
    "sheet": {"name": "Q3_budget-final.xlsx"},
    "camel": {"name": "annualReport2024.pdf"},
    "decomposed": {"name": "Re\u0301sume\u0301 カ\u3099イト\u3099.doc"},
    "accents": {"name": "a", "content": "L’École de Müller: Straße, Ελλάδα, Ёлка, ﬁnance"},
    "japanese": {"name": "B", "content": "東京都の会議資料とﾃﾞｰﾀベース"},
    "chinese": {"name": "c", "content": "我们的年度预算报告，京都"},
    "in_body": {"name": "Éa", "content": "harbour harbour harbour"},
    "in_title": {"name": "Zebra", "title": "The harbour"},
    "in_name": {"name": "harbour.txt", "title": "Other", "content": "other"},
}


@pytest.fixture(scope="module", params=["solr", "solr10"])
def search(request):
    solr = request.getfixturevalue(request.param)
    solr.create_collection("findable")
    solr.update("findable", [{"id": key} | fields for key, fields in FINDABLE.items()])
    # What follows must also hold after an update of the tokens alone.
    solr.update("findable", [{"id": key, "allow_token_x": {"set": ["x"]}} for key in FINDABLE])
    yield lambda **parameters: solr.call("findable/select", rows=100, **parameters)
    solr.drop_collection("findable")


def ids(answer):
    return [document["id"] for document in answer["response"]["docs"]]


@pytest.mark.parametrize(
    ("wanted", "queries"),
    [
        (
            "sheet",
            ["budget", "FINAL", "q3", "xlsx", "Q3_budget-final.xlsx", '"q3 budget"', "budg*"],
        ),
        ("camel", ["report", "annual", "2024", "annualreport2024"]),
        ("decomposed", ["resume", "Résumé", "RÉSU*", "ガイド"]),
        ("accents", ["ecole", "MULLER", "Mu\u0308ller", "strasse", "ΕΛΛΑΔΑ", "елка", "finance"]),
        ("japanese", ["東京", "東京都", "会議", "データ", "資"]),
        ("chinese", ["预算", "年度预算", "报"]),
    ],
)
def test_finds_words_as_people_type_them(search, wanted, queries):
    assert {query: ids(search(q=query)) for query in queries} == dict.fromkeys(queries, [wanted])


def test_names_and_titles_rank_above_body_text(search):
    assert ids(search(q="harbour"))[2:] == ["in_body"]


def test_sorts_by_name_whatever_the_case_and_accents(search):
    names = [doc["name"][:2] for doc in search(q="*:*", sort="name_sort asc")["response"]["docs"]]
    assert names == ["a", "an", "B", "c", "Éa", "ha", "Q3", "Re", "Ze"]
    assert ids(search(q="*:*", sort="name asc"))[0] == "japanese"


def test_returns_only_the_document_fields(search):
    [document] = search(q="id:in_name", fl="*")["response"]["docs"]
    assert document.keys() - {"_version_"} == {"id", "name", "title", "content"}


def test_highlights_the_words_as_they_were_written(search):
    found = search(q="muller budget 会議", hl="true", **{"hl.fl": "name,content", "mm": 1})
    assert "<em>Müller</em>" in found["highlighting"]["accents"]["content"][0]
    assert "<em>budget</em>" in found["highlighting"]["sheet"]["name"][0]
    assert "<em>会議</em>" in found["highlighting"]["japanese"]["content"][0]

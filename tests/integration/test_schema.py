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
    [after] = each_solr.documents(name, q="content:lighthouse", fq="allow_token_parent:AD*")
    assert after | {"_version_": 0} == before | {"_version_": 0}
    # Solr drops the token fields that an update leaves out, which must hide the document.
    assert deployment.paths(name) == set()
    deployment.close()
    each_solr.drop_collection(name)

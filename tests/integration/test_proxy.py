"""The proxy's checks and refusals."""

import pytest
import requests

from lab.deployment import Deployment
from lab.descriptors import EVERYONE, allow, deny
from lab.process import free_port
from lab.relay import Relay

USER = "proxy-user"


@pytest.fixture(scope="module")
def served(solr, domain, file_server):
    sid = domain.add_user(USER)
    share = file_server.add_share("proxy")
    for path in ("a.txt", "b.md", "c.secretext"):
        share.write(path, "a secretword report" if "secret" in path else "a public report")
        share.set_acl(path, [deny(sid), allow(EVERYONE)] if "secret" in path else [allow(sid)])
    solr.create_collection("proxy")
    deployment = Deployment(solr, "proxy", domain)
    deployment.add_source(share)
    deployment.crawl()
    deployment.serve()
    yield deployment
    deployment.close()


def test_facets_highlighting_sort_and_paging(served):
    extras = {"facet": "true", "facet.field": "extension", "facet.mincount": 0, "hl.fl": "content"}
    answer = served.search(USER, q="report", hl="true", sort="path desc", start=1, **extras)

    found = answer.json()
    assert [document["name"] for document in found["response"]["docs"]] == ["a.txt"]
    assert found["facet_counts"]["facet_fields"]["extension"] == ["md", 1, "txt", 1]
    assert "<em>report</em>" in answer.text
    assert "secret" not in answer.text
    assert "token" not in answer.text


def test_a_form_post_with_the_manifoldcf_parameter(served):
    answer = requests.post(
        f"{served.proxy_url}/solr/proxy/select",
        data={"q": "report", "AuthenticatedUserName": USER},
        headers={"Authorization": f"Bearer {served.keys['frontend']}"},
    )
    assert answer.json()["response"]["numFound"] == 2


@pytest.mark.parametrize(
    "parameters",
    [
        {"${m:fq}": "*:*"},
        {"ie": "IBM037"},
        {"shards": "127.0.0.1:1/solr/proxy"},
        {"useParams": "any"},
        {"terms": "true"},
        {"debug": "all"},
        {"fl": "x:docfreq(content,secretword)"},
        {"facet": "true", "facet.field": "allow_token_document"},
        {"AuthenticatedUserName": "svc"},
        {"username": None},
    ],
    ids=str,
)
def test_what_could_get_around_the_filter_is_refused(served, parameters):
    answer = served.search(USER, **parameters)
    assert answer.status_code == answer.json()["error"]["code"] == 400


def test_refusals_have_their_own_statuses(served):
    key = ("", served.keys["frontend"])
    url = f"{served.proxy_url}/solr/proxy"

    assert requests.get(f"{url}/select?q=*:*&username={USER}").status_code == 401
    assert served.search("nobody").status_code == 403
    assert requests.get(f"{url}/update?username={USER}", auth=key).status_code == 404
    assert requests.post(f"{url}/select", data={"q": "x" * (3 << 20)}, auth=key).status_code == 413
    assert "nosuch" in served.search(USER, sort="nosuch asc").json()["error"]["msg"]


def test_an_outage_is_never_zero_results(deployment, domain, solr):
    relay = Relay(("127.0.0.1", solr.port))
    deployment.sections["solr"] |= {"url": f"http://127.0.0.1:{relay.port}/solr", "timeout": "2s"}
    deployment.serve()
    with relay.held():
        assert deployment.search("svc").status_code == 503

    deployment.stop("authority")
    assert deployment.search("crawler").status_code == 503

    deployment.add_domain(domain, url=f"ldaps://{domain.controller.host}:{free_port()}")
    deployment.start("authority", healthy=False)
    assert deployment.health("authority") == 503
    assert "directory" in deployment.search("crawler").json()["error"]["msg"]

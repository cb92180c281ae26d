"""Crawl a share, resolve users and search, with the file server as the judge."""

from random import Random

import requests

from lab.descriptors import EVERYONE, allow, deny
from lab.process import wait_until
from lab.random_tree import Population, inherited_tree


def test_results_equal_real_opens_on_a_random_tree(deployment, domain, share, name):
    random = Random(2)
    population = Population(domain, random, name)
    files = inherited_tree(share, random, population, folders=60, files_per_folder=8)
    deployment.add_source(share)
    deployment.crawl()
    deployment.serve()

    opened = {user: share.opens(user, files) for user in population.users}
    assert {user: deployment.paths(user) for user in population.users} == opened
    assert 0.1 < sum(map(len, opened.values())) / (len(files) * len(opened)) < 0.9


def test_document_fields(deployment, domain, share, name):
    domain.add_user(name)
    share.write("Q3 #1/Résumé 100%.TXT", "crème brûlée")
    share.set_acl("Q3 #1/Résumé 100%.TXT", [allow(EVERYONE)])
    deployment.add_source(share, "docs")
    deployment.crawl()
    deployment.serve()

    [document] = deployment.documents(name, q="brûlée", fl="*")
    assert document.pop("id").startswith("docs:")
    assert document.pop("modified").endswith("Z")
    assert document.pop("content").strip() == "crème brûlée"
    assert document.pop("_version_") > 0
    assert document == {
        "source": "docs",
        "url": f"{share.url}/Q3%20%231/R%C3%A9sum%C3%A9%20100%25.TXT",
        "path": f"\\\\fs1.lab.test\\{name}\\Q3 #1\\Résumé 100%.TXT",
        "folder": f"\\\\fs1.lab.test\\{name}\\Q3 #1",
        "name": "Résumé 100%.TXT",
        "extension": "txt",
        "content_type": "text/plain",
        "size": 15,
    }
    assert len(deployment.documents(name, q="résumé")) == 1


def test_a_second_crawl_reaches_a_running_proxy(deployment, domain, share, name):
    sid = domain.add_user(name)
    for path in ("kept", "revoked", "deleted", "granted"):
        share.write(path)
        share.set_acl(path, [deny(sid)] if path == "granted" else [allow(EVERYONE)])
    deployment.add_source(share)
    deployment.crawl()
    deployment.serve()
    assert deployment.paths(name) == {"kept", "revoked", "deleted"}

    share.set_acl("revoked", [deny(sid), allow(EVERYONE)])
    share.set_acl("granted", [allow(sid)])
    (share.root / "deleted").unlink()
    deployment.crawl()
    assert deployment.paths(name) <= {"kept", "granted"}
    wait_until(lambda: deployment.paths(name) == {"kept", "granted"}, "the new token", seconds=10)


def test_sources_keep_to_their_own_documents_and_folders(deployment, solr, share, name):
    share.write("a/b/inside")
    share.write("a/outside")
    deployment.add_source(share, "whole")
    deployment.add_source(share, "part", url=f"{share.url}/a/b")
    deployment.crawl()
    deployment.crawl("part")

    indexed = sorted((found["source"], found["name"]) for found in solr.documents(name))
    assert indexed == [("part", "inside"), ("whole", "inside"), ("whole", "outside")]


def test_a_user_in_a_thousand_groups(deployment, domain, share, name):
    domain.add_user(name)
    with domain.transaction():
        groups = [domain.add_group(f"{name}-{number}", [name]) for number in range(1000)]
    for start in range(0, 1000, 50):
        share.write(f"f{start}")
        share.set_acl(f"f{start}", [allow(sid) for sid in groups[start : start + 50]])
    share.write("denied")
    share.set_acl("denied", [deny(groups[-1]), allow(EVERYONE)])
    deployment.add_source(share)
    deployment.crawl()
    deployment.serve()

    assert deployment.paths(name) == {f"f{start}" for start in range(0, 1000, 50)}
    named = deployment.ask_authority(name, headers={"Accept": "application/json"}).json()
    assert len(named["groups"]) == 1001


def test_a_large_answer_streams_whole_and_survives_a_client_that_leaves(
    deployment, domain, share, name
):
    domain.add_user(name)
    for number in range(20):
        share.write(f"f{number}", f"word{number} " * 50000)
        share.set_acl(f"f{number}", [allow(EVERYONE)])
    deployment.add_source(share)
    deployment.crawl()
    deployment.serve()

    url = deployment.search(name, rows=0).url.replace("rows=0", "rows=20")
    with requests.get(url, auth=("", deployment.keys["frontend"]), stream=True) as abandoned:
        assert abandoned.headers["Transfer-Encoding"] == "chunked"
    found = deployment.documents(name, fl="content")
    assert [len(document["content"].split()) for document in found] == [50000] * 20

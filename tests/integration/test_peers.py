"""Calls to Solr and the authority: failover, TLS, logins, and sparing the authority."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from lab.certificates import self_signed
from lab.deployment import Deployment
from lab.descriptors import EVERYONE as EVERYONE_SID
from lab.descriptors import allow
from lab.operating import metrics, reload
from lab.process import free_port, wait_until
from lab.relay import Relay
from lab.solr import GuardedSolr
from lab.tokens import EVERYONE, document, found


@pytest.fixture(scope="module")
def guarded_solr():
    solr = GuardedSolr()
    yield solr
    solr.kill()


@pytest.fixture
def guarded(guarded_solr, domain, name):
    guarded_solr.create_collection(name)
    deployment = Deployment(guarded_solr, name, domain)
    deployment.sections["solr"] |= {
        "user": GuardedSolr.USER,
        "password_file": deployment.write_secret("solr.password", GuardedSolr.PASSWORD),
        "ca_file": guarded_solr.ca_file,
    }
    yield deployment
    deployment.close()


def test_crawl_and_search_past_a_dead_url_over_tls_with_a_login(guarded, share):
    share.write("a.txt", "text")
    share.set_acl("a.txt", [allow(EVERYONE_SID)])
    guarded.add_source(share)
    guarded.sections["solr"]["url"] = f"https://localhost:{free_port()}/solr, {guarded.solr.url}"
    guarded.crawl()
    guarded.serve()
    assert guarded.paths("svc") == {"a.txt"}


def test_a_wrong_solr_password_names_the_setting(guarded):
    guarded.write_secret("solr.password", "Wrong-passw0rd")
    complaint = guarded.run("proxy", status=1).stderr
    assert "password_file" in complaint
    assert "Wrong-passw0rd" not in complaint


@pytest.mark.parametrize("fault", ["another authority", "system authorities", "another name"])
def test_solrs_certificate_is_verified(guarded, fault):
    guarded.sections["solr"] |= {
        "another authority": {"ca_file": self_signed(guarded.folder, "localhost")[0]},
        "system authorities": {"ca_file": None},
        "another name": {"url": guarded.solr.url.replace("localhost", "127.0.0.1")},
    }[fault]
    guarded.start("authority")
    guarded.start("proxy", healthy=False)
    assert guarded.search("svc").status_code == 503
    assert "certificate" in guarded.log("proxy")


def test_searches_move_on_from_a_frozen_solr(deployment, solr):
    solr.update(deployment.collection, [document("a", EVERYONE)])
    relay = Relay(("127.0.0.1", solr.port))
    urls = f"http://127.0.0.1:{relay.port}/solr, {solr.url}"
    deployment.sections["solr"] |= {"url": urls, "timeout": "2s"}
    deployment.serve()
    with relay.held():
        assert found(deployment.search("svc")) == {"a"}
    assert f"moving to {solr.url}" in deployment.log("proxy")


def test_searches_move_on_from_a_stopped_or_cut_off_authority(deployment, solr, domain):
    solr.update(deployment.collection, [document("a", EVERYONE)])
    cut_off, last = Deployment(solr, None), Deployment(solr, None, domain)
    cut_off.add_domain(domain, url=f"ldaps://{domain.controller.host}:{free_port()}")
    for other in (cut_off, last):
        other.write_secret("authority.key", deployment.keys["authority"])
        other.start("authority", healthy=other is last)
    urls = [each.authority_url for each in (deployment, cut_off, last)]
    deployment.sections["proxy"]["authority"] = ", ".join(urls)
    deployment.serve()

    deployment.stop("authority")
    wait_until(lambda: deployment.search("svc").status_code == 200, "the last authority")
    assert found(deployment.search("crawler")) == {"a"}
    cut_off.close()
    last.close()


def test_the_proxy_follows_a_new_authority_key(deployment):
    deployment.serve()
    deployment.write_secret("authority.key", "a-new-key")
    reload(deployment, "authority")

    assert deployment.ask_authority("svc").status_code == 401
    assert deployment.search("svc").status_code == 200


def test_questions_about_one_user_are_shared_and_then_revalidated(deployment):
    def lookups(result):
        return metrics(deployment)[f'user_cache_total{{result="{result}"}}']

    def search_until(result):
        answers.append(pool.submit(deployment.search, "svc"))
        return lookups(result)

    relay = Relay(("127.0.0.1", deployment.ports["authority"]))
    deployment.sections["proxy"]["authority"] = f"http://127.0.0.1:{relay.port}"
    deployment.serve()
    answers = []
    with ThreadPoolExecutor(64) as pool:
        with relay.held():
            wait_until(lambda: search_until("shared") >= 4, "shared questions")
        wait_until(lambda: search_until("unchanged"), "a 304", seconds=20)
    assert {answer.result().status_code for answer in answers} == {200}

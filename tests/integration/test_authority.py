"""Resolving users over LDAP."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from lab.deployment import Deployment
from lab.domain import DISTRIBUTION, DOMAIN_LOCAL
from lab.relay import Relay

UNIVERSAL = {"S-1-1-0", "S-1-5-11", "S-1-5-2"}


@pytest.fixture
def authority(domain):
    deployment = Deployment(None, "unused", domain)
    yield deployment
    deployment.close()


def sids(answer):
    status, *lines = answer.text.splitlines()
    assert status.startswith("AUTHORIZED:")
    return {line.removeprefix("TOKEN:AD:") for line in lines}


@pytest.mark.parametrize("scheme", ["ldaps", "ldap"])
def test_tokens_are_the_user_and_every_security_group(authority, domain, name, scheme):
    expected = {domain.add_user(name), f"{domain.sid}-513", domain.sid, *UNIVERSAL}
    member = name
    for depth in range(6):
        expected.add(domain.add_group(f"{name}-{depth}", [member]))
        member = f"{name}-{depth}"
    expected.add(domain.add_group(f"{name}-local", [member], DOMAIN_LOCAL))
    domain.add_group(f"{name}-mail", [name], DISTRIBUTION)
    authority.add_domain(domain, url=f"{scheme}://{domain.controller.host}")
    authority.start("authority")

    assert sids(authority.ask_authority(name)) == expected


def test_json_names_the_groups(authority, domain, name):
    domain.add_user(name)
    sid = domain.add_group(f"{name}-sales", [name])
    authority.start("authority")

    answer = authority.ask_authority(name, headers={"Accept": "application/json"}).json()
    assert answer["status"] == "AUTHORIZED"
    assert set(answer["tokens"]) == {f"AD:{sid}" for sid in sids(authority.ask_authority(name))}
    assert {"token": f"AD:{sid}", "name": f"LAB\\{name}-sales"} in answer["groups"]


def test_unknown_and_disabled_users_get_only_the_dead_token(authority, domain, name):
    domain.add_user(name)
    domain.modify(name, "userAccountControl", "514")
    authority.start("authority")

    for user, status in [(name, "UNAUTHORIZED"), ("nobody", "USERNOTFOUND"), ("*", "USERNOTFOUND")]:
        answer = authority.ask_authority(user)
        assert answer.status_code == 200
        assert answer.text.startswith(f"{status}:")
        assert answer.text.splitlines()[1:] == ["TOKEN:AD:DEAD_AUTHORITY"]


def test_the_key_is_needed_for_all_but_health(authority):
    authority.start("authority")
    url = f"{authority.authority_url}/mcf-authority-service/UserACLs?username=svc"
    key = authority.keys["authority"]

    assert requests.get(url).headers["WWW-Authenticate"].startswith("Basic ")
    for wrong in ("", "Bearer ", f"Bearer {key[:-1]}", f"Bearer {key}0", key, "Basic !"):
        assert requests.get(url, headers={"Authorization": wrong}).status_code == 401
    assert requests.get(url, headers={"Authorization": f"Bearer {key}"}).status_code == 200
    assert authority.ask_authority(None).status_code == 400


@pytest.mark.parametrize(("network", "status"), [("127.0.0.0/8", 200), ("127.0.0.2, ::1", 401)])
def test_trusted_networks_need_no_key(authority, network, status):
    authority.sections["authority"]["trusted_networks"] = network
    authority.start("authority")

    assert requests.get(f"{authority.authority_url}/UserACLs?username=svc").status_code == status


def test_a_stalled_directory_holds_up_no_cached_answer(authority, domain):
    relay = Relay((domain.controller.address, 636))
    authority.add_domain(domain, url=f"ldaps://{domain.controller.host}:{relay.port}", timeout="1m")
    authority.start("authority")
    cached = sids(authority.ask_authority("svc"))

    with ThreadPoolExecutor(12) as pool:
        with relay.held():
            stalled = [pool.submit(authority.ask_authority, f"new{index}") for index in range(12)]
            for _ in range(20):
                assert sids(authority.ask_authority("svc")) == cached
            assert not any(question.done() for question in stalled)
        assert all(question.result().text.startswith("USERNOTFOUND") for question in stalled)

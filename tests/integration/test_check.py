"""Each step of check, against a real misconfiguration."""

import json
import socket
import subprocess
from pathlib import Path

import pytest
from samba.sd_utils import SDUtils

from lab.certificates import self_signed
from lab.descriptors import EVERYONE, READ, allow, deny
from lab.process import free_port, run
from lab.relay import Relay

STEPS = [
    *("configuration", "secret files", "name resolution", "clock", "TLS", "LDAP bind"),
    *("user's tokens", "SMB login", "listing", "reading", "file ACL", "share ACL", "local groups"),
    *("Solr version", "Solr schema", "Solr handlers", "Solr exposure"),
]
READ_CONTROL = 0x20000
TOKEN_GROUPS = "b7c69e6d-2cc7-11d2-854e-00a0c983f608"
UNIX_GROUP = "S-1-22-2-4242"
# From a range that is kept for documentation, and only inside the lab's own network.
OUTER_ADDRESS = "192.0.2.8"


@pytest.fixture
def site(deployment, file_server, name):
    """A sound installation, whose crawler has no more rights than the ACLs give it."""
    deployment.share = file_server.add_share(name, crawler_reads_all=False)
    deployment.share.write("folder/note.txt", "text")
    deployment.share.set_acl("folder/note.txt", [allow(EVERYONE)])
    deployment.add_source(deployment.share, "files")
    return deployment


def check(site, *arguments, status):
    return json.loads(site.run("indexer", "check", "--json", *arguments, status=status).stdout)[
        "steps"
    ]


def messages(steps, verdict):
    return {step["step"]: step["message"] for step in steps if step["verdict"] == verdict}


def assert_fails_first_at(step, fix, steps):
    failed_step, message = next(iter(messages(steps, "failed").items()))
    assert (failed_step, fix in message) == (step, True), message


def test_a_sound_installation_passes_every_step_in_order(site):
    site.start("authority")
    steps = check(site, "crawler", status=0)

    assert list(dict.fromkeys(step["step"] for step in steps)) == STEPS
    assert [step for step in steps if step["verdict"] != "ok"] == []
    assert not (site.folder / "state").exists()


def test_the_services_need_not_run(site):
    output = site.run("indexer", "check").stdout

    assert "check again once the authority runs" in output
    assert "FAILED" not in output


@pytest.mark.parametrize("program", ["authority", "proxy"])
def test_a_mistyped_key_of_another_program(site, program):
    site.sections[program]["keyfile"] = "x"

    assert_fails_first_at("configuration", "did you mean key_file?", check(site, status=2))


@pytest.mark.parametrize(
    ("section", "key", "value", "step", "fix"),
    [
        ("proxy", "key_file", "absent.key", "secret files", "create it"),
        ("domain LAB", "url", "ldaps://dc9.lab.test", "name resolution", "DNS servers"),
        ("source files", "url", "//fs9.lab.test/a", "name resolution", "correct the url"),
        ("domain LAB", "url", "ldaps://dc1.lab.test:637", "clock", "firewall"),
        ("domain LAB", "dns_name", "lab.example", "clock", "correct dns_name"),
        ("domain LAB", "url", "ldaps://localhost", "TLS", "use the host name"),
        ("domain LAB", "ca_file", "stranger.pem", "TLS", "set ca_file"),
        ("domain LAB", "password_file", "wrong.password", "LDAP bind", "password_file"),
        ("source files", "password_file", "wrong.password", "SMB login", "wrong.password"),
        ("source files", "url", "//fs1.lab.test/absent", "SMB login", "correct url"),
        ("source files", "url", "//127.0.0.99/a", "SMB login", "firewall"),
        ("source files", "url", "{share}/absent", "listing", "correct the folder"),
        ("source files", "share_users", None, "share ACL", "needs share_users"),
        ("source files", "share_users", r"LAB\Finanse", "share ACL", r"does not know LAB\Finanse"),
        ("source files", "share_users", UNIX_GROUP, "local groups", "unix_accounts"),
        ("solr", "url", "{solr}/x", "Solr version", "usually ends in /solr"),
        ("solr", "url", "http://127.0.0.1:1/solr", "Solr version", "see that Solr runs"),
        ("solr", "collection", "absent", "Solr schema", "trimgate-indexer setup"),
        ("solr", "url", "{solr}, http://127.0.0.1:1/solr", "Solr exposure", "start this node"),
    ],
)
def test_a_wrong_setting(site, section, key, value, step, fix):
    site.write_secret("wrong.password", "wrong")
    if value == "stranger.pem":
        self_signed(site.folder, "stranger")
    site.sections[section][key] = value and value.format(share=site.share.url, solr=site.solr.url)

    assert_fails_first_at(step, fix, check(site, status=1))


def test_a_secret_that_everyone_can_read(site):
    (site.folder / "lab.password").chmod(0o644)
    fix = messages(check(site, status=1), "failed")["secret files"].partition("; run ")[2]
    run("sh", "-c", fix)

    check(site, status=0)


def test_a_key_that_ends_in_a_space(site):
    site.write_secret("admin.key", "pasted ")

    assert "ends with a space" in messages(check(site, status=0), "warning")["secret files"]


def test_a_clock_that_is_ten_minutes_fast(site):
    environment = site.environment | {
        "LD_PRELOAD": str(next(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"))),
        "FAKETIME": "+10m",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0",
    }
    command = site.command("indexer", "check", "--json")
    done = subprocess.run(command, capture_output=True, env=environment)

    assert_fails_first_at("clock", "NTP", json.loads(done.stdout)["steps"])


def test_a_section_that_is_not_named_after_its_domain(site):
    site.sections["domain CORP"] = site.sections.pop("domain LAB")

    assert_fails_first_at("configuration", "to [domain LAB]", check(site, status=1))


def test_a_refused_password_is_tried_once(site):
    site.write_secret("lab.password", "wrong")
    site.sections["domain LAB"]["url"] += ", ldap://dc1.lab.test"
    site.add_source(site.share, "again")
    steps = check(site, status=1)

    assert [step["step"] for step in steps if step["verdict"] == "failed"] == [
        "LDAP bind",
        "SMB login",
    ]
    assert "could lock" in messages(steps, "skipped")["LDAP bind"]
    assert "could lock" in messages(steps, "skipped")["SMB login"]


def test_a_user_whom_no_domain_has(site):
    assert_fails_first_at("user's tokens", "[domain NAME]", check(site, "nobody-here", status=1))


def test_a_user_whose_groups_we_may_not_read(site, domain, name):
    domain.add_user(name)
    SDUtils(domain.db).dacl_add_ace(
        domain.dn(name), f"(OD;;RP;{TOKEN_GROUPS};;{domain.sid_of('svc')})"
    )

    assert_fails_first_at("user's tokens", "Pre-Windows 2000", check(site, name, status=1))


def test_an_authority_that_has_another_key(site):
    site.start("authority")
    site.write_secret("authority.key", "changed without a reload")

    assert_fails_first_at("user's tokens", "reload it", check(site, status=1))


@pytest.mark.parametrize(
    ("denied", "failed"), [(READ & ~READ_CONTROL, {"reading"}), (READ, {"reading", "file ACL"})]
)
def test_files_that_the_crawler_may_not_read(site, domain, denied, failed):
    site.share.set_acl(
        "folder/note.txt", [deny(domain.sid_of("crawler"), denied & 0x20001), allow(EVERYONE)]
    )
    failures = messages(check(site, status=1), "failed")

    assert set(failures) == failed
    assert all(r"give LAB\crawler the right Read" in message for message in failures.values())


def test_one_private_file_and_an_unknown_group_are_warnings(site, domain):
    site.share.write("private.txt")
    site.share.set_acl("private.txt", [allow(domain.sid_of("svc"))])
    site.share.set_acl("folder/note.txt", [allow(domain.sid_of("crawler")), allow(UNIX_GROUP)])
    warnings = messages(check(site, status=0), "warning")

    assert "1 of 2 files fail, such as private.txt" in warnings["reading"]
    assert "4242" in warnings["local groups"]


def test_a_schema_that_would_lose_text(site):
    field = {"name": "content", "type": "text", "stored": False}
    site.solr.call(f"{site.collection}/schema", {"replace-field": field})

    assert_fails_first_at("Solr schema", 'stored="true"', check(site, status=1))


@pytest.mark.parametrize(
    ("field", "verdict", "status"),
    [("allow_token_compiled", "failed", 1), ("allow_token_document", "warning", 0)],
)
def test_a_token_field_with_a_default(site, field, verdict, status):
    declared = {"name": field, "type": "string", "multiValued": True, "default": "__nosecurity__"}
    site.solr.call(f"{site.collection}/schema", {"add-field": declared})

    assert "has a default" in messages(check(site, status=status), verdict)["Solr schema"]


def test_a_handler_that_would_replace_the_filter(site):
    handler = {"name": "/select", "class": "solr.SearchHandler", "invariants": {"fq": "*:*"}}
    site.solr.call(f"{site.collection}/config", {"update-requesthandler": handler})

    assert_fails_first_at("Solr handlers", "invariant", check(site, status=1))


@pytest.fixture
def outer_address():
    run("ip", "address", "add", f"{OUTER_ADDRESS}/32", "dev", "lo")
    yield OUTER_ADDRESS
    run("ip", "address", "delete", f"{OUTER_ADDRESS}/32", "dev", "lo")


def test_a_solr_that_answers_anyone_off_loopback(site, outer_address):
    assert "loopback alone" in messages(check(site, status=0), "ok")["Solr exposure"]
    relay = Relay(("127.0.0.1", site.solr.port), socket.create_server(("0.0.0.0", free_port())))
    for host in ("127.0.0.1", outer_address):
        site.sections["solr"]["url"] = f"http://{host}:{relay.port}/solr"

        assert_fails_first_at("Solr exposure", "give it a login", check(site, status=1))

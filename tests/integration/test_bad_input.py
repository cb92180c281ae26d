"""Each mistake gives one clear line and a non-zero exit."""

import pytest

from lab.certificates import self_signed
from lab.samba_host import PASSWORD

WRONG = "Wrong-passw0rd"


def complaint(deployment, program, status):
    arguments = ["crawl"] if program == "indexer" else []
    if program == "proxy" and status == 1:
        deployment.start("authority")
    [line] = deployment.run(program, *arguments, status=status).stderr.splitlines()
    assert WRONG not in line
    assert PASSWORD not in line
    return line


@pytest.mark.parametrize("program", ["authority", "proxy", "indexer"])
def test_a_wrong_setting_names_file_line_and_fix(deployment, program):
    deployment.sections[program]["key_fiel"] = "x"
    line = complaint(deployment, program, 2)

    number = deployment.conf.read_text().splitlines().index("key_fiel = x") + 1
    assert f"{deployment.conf}:{number}:" in line
    assert "did you mean key_file?" in line


def test_a_wrong_directory_password(deployment, domain):
    deployment.add_domain(domain, password_file=deployment.write_secret("wrong", WRONG))
    assert "refused the login of svc@lab.test" in complaint(deployment, "authority", 1)


@pytest.mark.parametrize("scheme", ["ldaps", "ldap"])
def test_an_untrusted_certificate(deployment, domain, scheme):
    stranger, _ = self_signed(deployment.folder, domain.controller.host)
    deployment.add_domain(domain, url=f"{scheme}://{domain.controller.host}", ca_file=stranger)
    assert "certificate" in complaint(deployment, "authority", 1)


def test_a_certificate_for_another_name(deployment, domain):
    deployment.add_domain(domain, url=f"ldaps://{domain.controller.address}")
    assert "certificate" in complaint(deployment, "authority", 1)


def test_a_wrong_share_password(deployment, share):
    deployment.add_source(share, password_file=deployment.write_secret("wrong", WRONG))
    assert "check user, the password" in complaint(deployment, "indexer", 1)


def test_a_missing_share(deployment, share):
    deployment.add_source(share, url=f"{share.url}-gone")
    assert f"has no share {share.name}-gone" in complaint(deployment, "indexer", 1)


def test_a_samba_share_must_state_its_users(deployment, share):
    deployment.add_source(share, share_users=None)
    assert "share_users" in complaint(deployment, "indexer", 2)


@pytest.mark.parametrize("program", ["proxy", "indexer"])
def test_a_missing_collection(deployment, share, program):
    deployment.add_source(share)
    deployment.sections["solr"]["collection"] = "gone"
    assert "has no collection gone" in complaint(deployment, program, 1)


@pytest.mark.parametrize("program", ["proxy", "indexer"])
def test_missing_token_fields(deployment, solr, share, name, program):
    deployment.add_source(share)
    fields = [{"name": "allow_token_*"}, {"name": "deny_token_*"}]
    solr.call(f"{name}/schema", {"delete-dynamic-field": fields})
    assert "allow_token_*" in complaint(deployment, program, 1)


def test_a_second_copy_cannot_share_the_port(deployment):
    deployment.start("authority")
    assert "Address already in use" in complaint(deployment, "authority", 1)

"""Follows docs/install.md on a throwaway machine, then looks at what it left there.

The page's own build is the only one, so the tests of cmake --install use it too.
"""

import json
import shutil
from types import SimpleNamespace

import pytest

from lab.descriptors import EVERYONE, allow, deny
from lab.forest import trusted_forest
from lab.machine import Machine
from lab.manual import code_blocks
from lab.process import TOP, lab_folder, run, wait_until
from lab.samba_host import PASSWORD

pytestmark = pytest.mark.timeout(900)

PROGRAMS = ["authority", "proxy", "indexer"]
SECRETS = {
    "authority": {"authority.key", "directory.password"},
    "proxy": {"authority.key", "frontend.key"},
    "indexer": {"authority.key", "admin.key", "crawler.password"},
}
READER, OUTSIDER = "install-ann", "install-bob"
VISIBLE = {READER: {"plan.txt", "menu.txt"}, OUTSIDER: {"menu.txt"}}


def publish_working_tree():
    """Returns the URL of a repository with the files as they are now, committed or not."""
    folder = lab_folder("repository")
    git = ["git", "-C", folder, "-c", "user.name=lab", "-c", "user.email=lab@lab.test"]
    run(*git, "init", "--quiet")
    run(*git, f"--work-tree={TOP}", "add", "--all")
    run(*git, "commit", "--quiet", "--message=snapshot")
    return folder.as_uri()


def create_accounts(domain):
    [script] = code_blocks("install.md", "bash")
    on_controller = f'samba-tool() {{ command samba-tool "$@" -s {domain.controller.conf}; }}\n'
    typed = f"{PASSWORD}\n" * 2
    # samba-tool buffers its input, so each call gets the password twice from a pipe of its own.
    script = on_controller.replace("command", f"printf '{typed}' | command") + script
    run("bash", "-ec", script, start_new_session=True)


def fill_share(share, domain):
    crawler = allow(domain.sid_of("trimgate-crawler"))
    domain.add_user(READER)
    outsider = domain.add_user(OUTSIDER)
    for path, entries in {
        "plan.txt": [crawler, allow(domain.sid_of(READER))],
        "menu.txt": [allow(EVERYONE)],
        "salaries.txt": [deny(outsider), crawler],
    }.items():
        share.write(path, "the budget")
        share.set_acl(path, entries)
    assert {
        user: share.opens(user, ["plan.txt", "menu.txt", "salaries.txt"]) for user in VISIBLE
    } == VISIBLE


def names_in(answer):
    return {doc["path"].rpartition("\\")[2] for doc in json.loads(answer)["response"]["docs"]}


@pytest.fixture(scope="module")
def machine():
    machine = Machine()
    yield machine
    machine.close()


@pytest.fixture(scope="module")
def site(machine, solr, domain, file_server):
    """The page, followed to its end. Only the example names in its table are replaced."""
    share = file_server.add_share("install", crawler_reads_all=False)
    create_accounts(domain)
    fill_share(share, domain)
    trusted_forest(domain)  # It brings the lab's DNS server.
    page = "\0".join(code_blocks("install.md", "sh"))
    for example, actual in {
        "example.com": domain.dns_name,
        "EXAMPLE": domain.name,
        "/finance": f"/{share.name}",
        "http://127.0.0.1:8983/solr": solr.url,
        " ann": f" {READER}",
        "=ann": f"={READER}",
    }.items():
        page = page.replace(example, actual)
    build, *steps, search = page.split("\0")

    variables = f"REPOSITORY={publish_working_tree()} DEB_BUILD_OPTIONS='noopt noautodbgsym'"
    machine.shell(f"mkdir /build; cd /build; export {variables} DEB_CFLAGS_APPEND=-g0\n{build}")
    states = machine.output(
        "systemctl show --value -p ActiveState " + " ".join(f"trimgate-{p}" for p in PROGRAMS)
    )
    shutil.copy(domain.ca_file, machine.path("/etc/trimgate/domain-ca.pem"))
    solr.wait()
    for step in steps:
        machine.shell(step, typed=f"{PASSWORD}\n{PASSWORD}\n")
    yield SimpleNamespace(
        share=share,
        states_before_configuration=set(states.split()),
        search=lambda user: names_in(machine.output(search.replace(READER, user))),
    )
    solr.drop_collection("files")


def test_the_install_page_ends_in_a_trimmed_search(site):
    assert {user: site.search(user) for user in VISIBLE} == VISIBLE


def test_services_wait_for_a_configuration(site):
    assert site.states_before_configuration == {"inactive"}


def test_the_hardened_indexer_reads_a_new_file(site):
    site.share.write("new.txt", "a new budget")
    wait_until(lambda: "new.txt" in site.search(OUTSIDER), "the service to index the file's text")
    (site.share.root / "new.txt").unlink()
    wait_until(lambda: site.search(OUTSIDER) == VISIBLE[OUTSIDER], "the file to go")


@pytest.mark.parametrize("program", PROGRAMS)
def test_each_service_is_confined_to_its_user_and_secrets(site, machine, program):
    unit = f"trimgate-{program}"
    machine.shell(f"systemctl reload {unit}")
    wait_until(lambda: "reloaded" in machine.output(f"journalctl -u {unit}"), "the reload")
    pid = machine.output(f"systemctl show --value -p MainPID {unit}")
    status = machine.output(f"cat /proc/{pid}/status")
    readable = (
        r"find /etc/trimgate -readable \( -name '*.key' -o -name '*.password' \) -printf '%f '"
    )

    assert machine.output(f"stat -c %U /proc/{pid}") == unit
    assert "CapBnd:\t0000000000000000" in status and "Seccomp:\t2" in status
    assert set(machine.output(readable, user=unit).split()) == SECRETS[program]
    assert machine.output("find /etc/trimgate -writable", user=unit) == ""
    machine.shell(
        f"systemd-analyze security --offline=true --threshold=20 /lib/systemd/system/{unit}.service"
    )


def test_the_keys_differ_and_survive_an_upgrade(site, machine):
    keys = machine.output("cat /etc/trimgate/*.key").split()
    machine.shell("dpkg -i /build/trimgate*.deb")

    assert len(set(keys)) == 3 and {len(key) for key in keys} == {64}
    assert machine.output("cat /etc/trimgate/*.key").split() == keys
    assert site.search(READER) == VISIBLE[READER]


def test_check_finds_a_secret_that_its_service_cannot_read(site, machine):
    machine.shell("chgrp root /etc/trimgate/crawler.password")
    done = machine.shell("trimgate-indexer check", check=False)
    [failure] = [line for line in done.stdout.splitlines() if line.startswith("FAILED")]
    machine.shell(failure.partition("; run ")[2])

    assert "the user trimgate-indexer cannot read it" in failure
    machine.shell("trimgate-indexer check")


def test_check_as_the_console_runs_it_skips_the_other_programs_secrets(site, machine):
    report = json.loads(machine.output("trimgate-indexer check --json", user="trimgate-indexer"))
    assert report["ok"], report


@pytest.mark.parametrize("program", ["authority", "proxy"])
def test_the_servers_need_none_of_the_indexers_libraries(site, machine, program):
    depends = machine.output(f"dpkg-query -W -f '${{Depends}}' trimgate-{program} trimgate-common")
    loaded = machine.output(f"ldd /usr/bin/trimgate-{program}")

    assert "libcurl" in depends
    for library in ("smbclient", "samba", "poppler", "odbc"):
        assert library not in depends + loaded


def test_a_plain_user_runs_the_main_job_from_cmake_install(site, machine, solr, domain):
    machine.shell("useradd --create-home plain")
    machine.shell("cmake --install /build/trimgate/build-debian --prefix /home/plain/opt")
    machine.shell("mv /build/trimgate /build/moved")
    solr.create_collection("plain")
    script = f"""
        cd /home/plain; PATH=$PWD/opt/bin:$PATH; c='-c conf/trimgate.conf'
        trimgate-indexer $c init {domain.dns_name} {site.share.url} --solr {solr.url} \\
            --ca-file /etc/trimgate/domain-ca.pem >&2
        sed -i 's/^#share_users =/share_users = any/; s/= files/= plain/' conf/trimgate.conf
        sed -i 's/1:8\\(...\\)$/1:7\\1/' conf/trimgate.conf
        for command in setup check crawl; do trimgate-indexer $c $command >&2; done
        trimgate-authority $c >&2 & trimgate-proxy $c >&2 &
        trap 'kill $(jobs -p); wait' EXIT
        curl -sS --fail --retry 30 --retry-delay 1 --retry-connrefused \\
            -u ":$(cat conf/frontend.key)" \\
            'http://127.0.0.1:7984/solr/plain/select?q=budget&username={READER}'
    """
    answer = machine.output(script, user="plain", typed=f"{PASSWORD}\n{PASSWORD}\n")
    solr.drop_collection("plain")
    unit = machine.path("/home/plain/opt/lib/systemd/system/trimgate-proxy.service").read_text()

    assert names_in(answer) == VISIBLE[READER]
    assert "ExecStart=/home/plain/opt/bin/trimgate-proxy\n" in unit


def test_a_refused_password_is_not_tried_again(site, machine):
    machine.shell("echo wrong >/etc/trimgate/directory.password")
    machine.shell("systemctl restart trimgate-authority", check=False)
    show = "systemctl show -p SubState -p ExecMainStatus trimgate-authority"
    wait_until(lambda: "ExecMainStatus=1" in machine.output(show), "the authority to exit")

    assert "SubState=failed" in machine.output(show)


def test_purging_leaves_only_the_admins_own_files(site, machine):
    machine.shell("dpkg --purge trimgate trimgate-{authority,proxy,indexer,common}")

    assert set(machine.output("ls /etc/trimgate").split()) == {
        "trimgate.conf",
        "domain-ca.pem",
        "directory.password",
        "crawler.password",
    }
    assert machine.shell("pgrep trimgate", check=False).stdout == ""
    assert not machine.path("/var/lib/trimgate").exists()

"""A second forest, OTHER, which trusts the lab's domain and is trusted by it."""

import functools

from lab.domain import Domain
from lab.process import lab_folder, run, spawn, wait_for_port
from lab.samba_host import PASSWORD

RESOLVER = "127.0.0.1"
SERVICES = {"_ldap._tcp": 389, "_kerberos._tcp": 88, "_kerberos._udp": 88}
SITE = "Default-First-Site-Name._sites"
ZONES = ("", ".dc._msdcs", ".pdc._msdcs", f".{SITE}", f".{SITE}.dc._msdcs")


@functools.cache
def trusted_forest(domain):
    """Returns the Domain OTHER, starting it on first use.

    Its users can open files on the member servers of domain. To put one of its accounts in a
    domain-local group, use domain.add_member(group, other.sid_of(account)).
    """
    other = Domain("OTHER", "other.test", "dc2", "127.0.0.3")
    _start_resolver(domain, other)
    create = domain.controller.inside(
        *("samba-tool", "domain", "trust", "create", other.dns_name, "-s", domain.controller.conf),
        *("--type=forest", "--direction=both", "--create-location=both"),
        f"--username={other.name}\\Administrator%{PASSWORD}",
    )
    run(*create)
    return other


def _records(domain):
    controller = domain.controller
    yield f"--host-record={controller.host},{domain.dns_name},{controller.address}"
    for service, port in SERVICES.items():
        for zone in ZONES:
            yield f"--srv-host={service}{zone}.{domain.dns_name},{controller.host},{port}"


def _start_resolver(*domains):
    """Controllers find each other through SRV records. It forwards nothing."""
    command = [
        *("/usr/sbin/dnsmasq", "--no-daemon", "--conf-file=/dev/null", "--no-resolv"),
        *("--local=/#/", "--bind-interfaces", f"--listen-address={RESOLVER}"),
        *(record for domain in domains for record in _records(domain)),
    ]
    spawn(command, lab_folder("resolver") / "dnsmasq.log")
    wait_for_port(RESOLVER, 53)

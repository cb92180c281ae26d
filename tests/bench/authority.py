"""The authority's uncached answers, change feed and memory. The argument is how many to cache."""

import http.client
import itertools
import random
import re
import statistics
import sys
import time
from pathlib import Path

import ldap

from lab.authority import running_authority
from lab.domain import Domain
from lab.samba_host import PASSWORD

GROUPS = 200
SAMPLES = 50
USERS = 200


class Asker:
    def __init__(self, authority):
        self.connection = http.client.HTTPConnection("127.0.0.1", authority.ports["authority"])
        self.headers = {"Authorization": f"Bearer {authority.keys['authority']}"}

    def __call__(self, user):
        self.connection.request("GET", f"/UserACLs?username={user}", headers=self.headers)
        answer = self.connection.getresponse().read().decode()
        assert answer.startswith("AUTHORIZED"), answer
        return answer


def populate(domain):
    """Each user is in one team. A team is in 20 groups, and team0 in 200."""
    dice = random.Random(1)
    with domain.transaction():
        for index in range(USERS):
            domain.db.add({"dn": domain.dn(f"u{index}"), **new_user(f"u{index}")})
        for index in range(GROUPS):
            domain.add_group(f"g{index}")
        for team, first in enumerate(range(0, USERS, SAMPLES)):
            members = [domain.dn(f"u{index}") for index in range(first, first + SAMPLES)]
            domain.add_group(f"team{team}")
            domain.modify(f"team{team}", "member", members)
            for group in dice.sample(range(GROUPS), 20 if team else 200):
                domain.add_member(f"g{group}", f"team{team}")


def new_user(name):
    """Enabled without a password, which is slow to set."""
    return {"objectClass": "user", "sAMAccountName": name, "userAccountControl": "544"}


def seconds(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def compare_uncached(domain, ask):
    ldap.set_option(ldap.OPT_X_TLS_CACERTFILE, str(domain.ca_file))
    bare = ldap.initialize(f"ldaps://{domain.controller.host}")
    bare.simple_bind_s(f"svc@{domain.dns_name}", PASSWORD)
    for groups, first in ((20, SAMPLES), (200, 0)):
        ours, theirs = [], []
        for user in (f"u{index}" for index in range(first, first + SAMPLES)):
            ours.append(seconds(ask, user))
            dn = domain.dn(user)
            theirs.append(seconds(bare.search_s, dn, ldap.SCOPE_BASE, attrlist=["tokenGroups"]))
        our, their = statistics.median(ours) * 1000, statistics.median(theirs) * 1000
        print(f"uncached, {groups} groups: {our:.2f} ms, bare {their:.2f} ms: {our / their:.2f}x")


def time_feed(domain, ask):
    team, delays = domain.sid_of("team1"), []
    for user in (f"u{SAMPLES + index}" for index in range(10)):
        assert team in ask(user)
        domain.remove_member("team1", user)
        started = time.perf_counter()
        while team in ask(user):
            time.sleep(0.005)
        delays.append(time.perf_counter() - started)
    print(f"a removal shows after {statistics.median(delays):.2f} s, at worst {max(delays):.2f} s")


def spellings():
    """Each has a cache entry of its own, as a user has, and accounts are slow to make."""
    for letters in itertools.product(*({letter, letter.upper()} for letter in "lab.test")):
        for index in range(SAMPLES, USERS):
            yield f"u{index}@{''.join(letters)}"


def main(count=10000):
    domain = Domain()
    populate(domain)
    with running_authority(domain) as authority:
        ask = Asker(authority)
        ask("svc")
        compare_uncached(domain, ask)
        for name in itertools.islice(spellings(), count):
            ask(name)
        status = Path(f"/proc/{authority.servers['authority'].pid}/status").read_text()
        peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
        print(f"peak memory with {count} cached answers of 20 groups: {peak:.1f} MB")
        time_feed(domain, ask)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Harbour Cycles: an invented company, its groups and its share."""

import os
import time

from lab.descriptors import (
    ADMINISTRATORS,
    FULL,
    INHERITABLE,
    MODIFY,
    READ_EXECUTE,
    WRITE,
    allow,
    deny,
    inherit,
)
from lab.documents.modern import docx, mail

ROLES = {"ann": "Payroll, within Finance", "bob": "Engineering", "cat": "Engineering contractor"}

GROUPS = {
    "Payroll": ["ann"],
    "Finance": ["Payroll"],
    "Firmware": ["bob", "cat"],
    "Engineering": ["Firmware"],
    "Contractors": ["cat"],
    "Staff": ["Finance", "Engineering"],
}

# Each path's own entries. It inherits the rest from its folder.
ENTRIES = {
    "": [(allow, "crawler", READ_EXECUTE)],
    "Company": [(allow, "Staff", READ_EXECUTE)],
    "Finance": [(allow, "Finance", MODIFY)],
    "Engineering": [(allow, "Engineering", MODIFY)],
    "Engineering/Plans": [(deny, "Contractors", FULL)],
    "Engineering/Plans/contract scope.txt": [(allow, "cat", READ_EXECUTE)],
    "Public": [(allow, "Domain Users", READ_EXECUTE)],
    "Expenses": [(allow, "Staff", WRITE), (allow, "Payroll", MODIFY)],
}

FILES = {
    "Company/handbook.txt": "Holidays, the travel budget and how to borrow a cargo bike.",
    "Company/summer party.txt": "Friday at the harbour. Bring a raincoat.",
    "Finance/budget 2027.txt": "The budget grows by four percent, most of it for the new motor.",
    "Finance/salaries.txt": "Salary bands and the budget for raises.",
    "Engineering/test rig.txt": "The motor test rig came in under budget.",
    "Engineering/Plans/roadmap.txt": "Two new frames, if the budget allows.",
    "Engineering/Plans/contract scope.txt": "Firmware for the motor, on a fixed budget.",
    "Expenses/bob march.txt": "Train to the trade fair, from the travel budget.",
    "Company/Launch plan.docx": docx(
        "The Pelican cargo bike goes on sale in May. Dealers get a test bike with the new motor"
        " six weeks before, and the press rides it at the harbour festival.",
        author="Dana Okafor",
    ),
    "Engineering/Delivery dates.eml": mail(
        "Delivery dates",
        "The first 200 motor housings leave our works on Monday. The torque sensors follow"
        " a week later.",
    ).as_bytes(),
    "Public/Dealer questions.html": (
        "<!doctype html><title>Dealer questions</title><p>How far does one charge go? About"
        " 90 km with the motor in touring mode, and 55 km with a full load."
    ),
    "Public/Price list.csv": "part,price\nHub motor,420\nBattery,610\nCargo box,180\n",
    "Public/Brochure.pdf": b"%PDF-1.7 and then the download broke off",
    "Public/Thumbs.db": b"",
}

EXPLANATION = """\
Plans denies Contractors, but one file there allows cat by name, and that entry wins.
Expenses is a drop box: bob may write to it, and only Payroll may read."""


def create(domain, file_server):
    for user in ROLES:
        domain.add_user(user)
    for group, members in GROUPS.items():
        domain.add_group(group, members)
    share = file_server.add_share("company", crawler_reads_all=False)
    for number, (path, content) in enumerate(FILES.items()):
        share.write(path, content)
        written = time.time() - (number * 5 % len(FILES)) ** 2 * 3 * 86400
        os.utime(share.root / path, (written, written))

    def secure(path, inherited):
        on_disk = share.root / path
        flags = INHERITABLE if on_disk.is_dir() else 0
        own = [make(domain.sid_of(who), mask, flags) for make, who, mask in ENTRIES.get(path, [])]
        share.set_acl(path, own + inherited)
        for child in on_disk.iterdir() if on_disk.is_dir() else []:
            passed_on = inherit(own + inherited, ADMINISTRATORS, child.is_dir())
            secure(str(child.relative_to(share.root)), passed_on)

    secure("", [allow(ADMINISTRATORS, FULL, INHERITABLE)])
    return share

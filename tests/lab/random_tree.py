"""Seeded populations and trees of ACLs, to be judged by real opens."""

from lab import descriptors as nt
from lab.process import run

MASKS = [nt.READ, nt.READ_EXECUTE, nt.READ_EXECUTE, nt.MODIFY, nt.FULL, nt.WRITE, 0x1, 0x20089]
FOLDER_FLAGS = [nt.INHERITABLE] * 5 + [
    0,
    nt.OBJECT_INHERIT,
    nt.CONTAINER_INHERIT,
    nt.INHERITABLE | nt.INHERIT_ONLY,
    nt.INHERITABLE | nt.NO_PROPAGATE,
]


class Population:
    """Users in groups that nest at random. Both map names to SIDs."""

    def __init__(self, domain, random, prefix, users=12, groups=10):
        self.users = {}
        self.groups = {}
        with domain.transaction():
            for number in range(users):
                name = f"{prefix}-user{number}"
                self.users[name] = domain.add_user(name)
            for number in range(groups):
                name = f"{prefix}-group{number}"
                members = random.sample(sorted(self.users), 2)
                members += random.sample(sorted(self.groups), min(number, random.randint(0, 1)))
                self.groups[name] = domain.add_group(name, members)
        self.sids = [*self.users.values(), *self.groups.values(), *self.groups.values()]
        self.sids += [nt.EVERYONE, nt.AUTHENTICATED_USERS, f"{domain.sid}-513"]


def own_entries(random, sids, is_folder, deny_share, masks):
    """Denies first, as Windows' editors write them."""
    entries = [
        (nt.deny if random.random() < deny_share else nt.allow)(
            random.choice(sids),
            random.choice(masks),
            random.choice(FOLDER_FLAGS) if is_folder else 0,
        )
        for _ in range(random.randint(1, 4) if is_folder else random.choice([0, 0, 1, 2]))
    ]
    return sorted(entries, key=lambda entry: -entry.type)


def inherited_tree(
    share, random, population, folders, files_per_folder, deny_share=0.25, masks=MASKS
):
    """Fills a share with files whose ACLs inherit from their folders. Returns their paths."""
    sids = [*population.sids, nt.CREATOR_OWNER, nt.OWNER_RIGHTS]
    base = nt.allow(nt.ADMINISTRATORS, nt.FULL, nt.INHERITABLE)
    acls = {"": [base]}
    files = []

    def secure(path, parent, is_folder):
        owner = random.choice(list(population.users.values()))
        inherited = nt.inherit(acls[parent], owner, is_folder) if random.random() < 0.9 else [base]
        entries = own_entries(random, sids, is_folder, deny_share, masks) + inherited
        share.set_acl(path, entries, owner)
        return entries

    for number in range(folders):
        parent = random.choice(list(acls))
        folder = f"{parent}/d{number}".lstrip("/")
        paths = [f"{folder}/f{index}.txt" for index in range(files_per_folder)]
        for path in paths:
            share.write(path, f"text of {path}")
        acls[folder] = secure(folder, parent, is_folder=True)
        for path in paths:
            secure(path, folder, is_folder=False)
        files += paths
    return files


def arbitrary_files(share, random, population, count):
    """Files whose entries have any order, mask and flags. Returns their paths."""
    sids = [*population.sids, nt.CREATOR_OWNER, nt.OWNER_RIGHTS, nt.ADMINISTRATORS]
    files = [f"a{number // 100}/f{number}" for number in range(count)]
    for path in files:
        entries = [
            (nt.deny if random.random() < 0.3 else nt.allow)(
                random.choice(sids),
                random.choice([*MASKS, random.getrandbits(21) & nt.FULL]),
                random.choice([0, 0, nt.INHERITED, nt.INHERITED, nt.INHERIT_ONLY | nt.INHERITABLE]),
            )
            for _ in range(random.randint(0, 9))
        ]
        share.write(path)
        owner = random.choice([*population.users.values(), *population.groups.values()])
        share.set_acl(path, entries if random.random() < 0.98 else None, owner)
    return files


def unix_tree(share, random, population, folders, files_per_folder):
    """Modes, owners and POSIX ACLs set on the server itself. Returns the files' paths."""
    users = [share.server.unix_id(sid) for sid in population.users.values()]
    groups = [share.server.unix_id(sid) for sid in population.groups.values()]
    parents, files, script = [""], [], []

    def secure(path, rights):
        lines = [f"# file: {share.root / path}", f"# owner: {random.choice(users)}"]
        lines += [
            f"# group: {random.choice(groups)}",
            "mask::" + random.choice(rights[:3] * 4 + rights),
        ]
        lines += [f"{kind}::{random.choice(rights)}" for kind in ("user", "group", "other")]
        for kind, ids in (("user", users), ("group", groups)):
            named = random.sample(ids, random.randint(0, 2))
            lines += [f"{kind}:{unix_id}:{random.choice(rights)}" for unix_id in named]
        script.append("\n".join(lines) + "\n\n")

    for number in range(folders):
        folder = f"{random.choice(parents[:6])}/d{number}".lstrip("/")
        parents.append(folder)
        secure(folder, ["rwx", "r-x", "--x", "r-x", "rwx", "r--", "---"])
        for index in range(files_per_folder):
            files.append(f"{folder}/f{index}")
            share.write(files[-1])
            secure(files[-1], ["rw-", "r--", "r-x", "-w-", "---"])
    run("setfacl", "--restore=-", input="".join(script))
    return files

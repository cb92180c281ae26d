"""A machine with Unix accounts of its own, on which the indexer reads local folders."""

import shlex
from pathlib import Path

from lab.deployment import Deployment
from lab.process import lab_folder, run

OPEN_EACH = 'while IFS= read -r path; do if true <"$path"; then echo "$path"; fi; done 2>/dev/null'


class UnixHost:
    def __init__(self, name):
        self.folder = lab_folder(f"unix-{name}")
        self.users = {"root": (0, 0)}
        self.groups = {"root": (0, [])}
        self.sources = "files"
        self.root_reads_all = True

    def add_group(self, name, members=()):
        self.groups[name] = (2000 + len(self.groups), list(members))
        return self.groups[name][0]

    def add_user(self, name, primary_group=None, uid=None):
        gid = self.groups[primary_group][0] if primary_group else self.add_group(name)
        self.users[name] = (uid or 1000 + len(self.users), gid)
        return self.users[name][0]

    def inside(self, *command):
        """Wraps a command so that it sees this machine's accounts."""
        files = {
            "passwd": [f"{name}:x:{u}:{g}::/:/bin/sh" for name, (u, g) in self.users.items()],
            "group": [f"{name}:x:{g}:{','.join(m)}" for name, (g, m) in self.groups.items()],
            "nsswitch.conf": [f"passwd: {self.sources}", f"group: {self.sources}", "hosts: files"],
        }
        script = ""
        for name, lines in files.items():
            (self.folder / name).write_text("\n".join(lines) + "\n")
            script += f"mount --bind {shlex.quote(str(self.folder / name))} /etc/{name} && "
        if not self.root_reads_all:
            command = ("setpriv", "--bounding-set=-dac_override,-dac_read_search", *command)
        return ["unshare", "--mount", "sh", "-c", script + 'exec "$@"', "sh", *command]


def as_user(user, *command):
    """Wraps a command so that it runs with the user's own groups, as after a login."""
    script = 'exec setpriv --reuid="$0" --regid="$(id -g "$0")" --init-groups "$@"'
    return ["sh", "-c", script, user, *command]


def opens(host, user, paths):
    """The paths that the host's kernel lets this user open."""
    command = host.inside(*as_user(user, "sh", "-c", OPEN_EACH))
    return set(map(Path, run(*command, input="".join(f"{p}\n" for p in paths)).splitlines()))


class HostedDeployment(Deployment):
    """Its indexer runs on .host, which is a UnixHost or a file server."""

    host = None

    def command(self, program, *arguments):
        command = super().command(program, *arguments)
        return self.host.inside(*command) if program == "indexer" else command


def random_tree(root, random, uids, gids, folders, files_each):
    """Fills root with any modes and ACLs, and returns the files."""

    def bits(wanted, chance):
        return random.randrange(8) & ~wanted | (wanted if random.random() < chance else 0)

    def acl(path, wanted, chance):
        entries = ["user:", "group:", "other:"]
        named = [f"user:{uid}" for uid in random.sample(uids, random.choice([0, 0, 1, 3]))]
        named += [f"group:{gid}" for gid in random.sample(gids, random.choice([0, 0, 1, 3]))]
        entries += [*named, "mask:"] if named else []
        head = f"# file: {path}\n# owner: {random.choice(uids)}\n# group: {random.choice(gids)}\n"
        return head + "".join(f"{entry}:{bits(wanted, chance)}\n" for entry in entries)

    parents, files, acls = [root], [], []
    for number in range(folders):
        folder = random.choice([root, root, *parents]) / f"folder{number}"
        folder.mkdir()
        parents.append(folder)
        acls.append(acl(folder, 1, 0.8))
        for file in (folder / f"file{each}.txt" for each in range(files_each)):
            file.write_text("text")
            files.append(file)
            acls.append(acl(file, 4, 0.6))
    run("setfacl", "--restore=-", input="\n".join(acls))
    return files

"""NT access control entries as plain values."""

from typing import NamedTuple

from samba.dcerpc import security

EVERYONE = "S-1-1-0"
CREATOR_OWNER = "S-1-3-0"
OWNER_RIGHTS = "S-1-3-4"
AUTHENTICATED_USERS = "S-1-5-11"
ADMINISTRATORS = "S-1-5-32-544"

TRAVERSE = 0x20
READ = 0x120089
READ_EXECUTE = 0x1200A9
WRITE = 0x100116
MODIFY = 0x1301BF
FULL = 0x1F01FF

OBJECT_INHERIT = 0x01
CONTAINER_INHERIT = 0x02
NO_PROPAGATE = 0x04
INHERIT_ONLY = 0x08
INHERITED = 0x10
INHERITABLE = OBJECT_INHERIT | CONTAINER_INHERIT


class Ace(NamedTuple):
    type: int
    flags: int
    mask: int
    sid: str


def allow(sid, mask=READ_EXECUTE, flags=0):
    return Ace(0, flags, mask, sid)


def deny(sid, mask=READ_EXECUTE, flags=0):
    return Ace(1, flags, mask, sid)


def inherit(aces, owner, is_folder):
    """The entries that a new child gets from its folder (MS-DTYP 2.5.3.4)."""
    inherited = []
    for ace in aces:
        applies = ace.flags & (CONTAINER_INHERIT if is_folder else OBJECT_INHERIT)
        passed_on = ace.flags & INHERITABLE if is_folder and not ace.flags & NO_PROPAGATE else 0
        if applies:
            sid = owner if ace.sid == CREATOR_OWNER else ace.sid
            inherited.append(ace._replace(flags=INHERITED, sid=sid))
        if passed_on:
            inherited.append(ace._replace(flags=INHERITED | INHERIT_ONLY | passed_on))
    return inherited


def to_samba(owner, aces):
    descriptor = security.descriptor()
    descriptor.owner_sid = security.dom_sid(owner)
    descriptor.type = (
        security.SEC_DESC_SELF_RELATIVE
        | security.SEC_DESC_DACL_PRESENT
        | security.SEC_DESC_DACL_PROTECTED
    )
    if aces is not None:
        acl = security.acl()
        acl.revision = security.SECURITY_ACL_REVISION_ADS
        acl.aces = [_to_samba_ace(ace) for ace in aces]
        acl.num_aces = len(aces)
        descriptor.dacl = acl
    return descriptor


def _to_samba_ace(ace):
    entry = security.ace()
    entry.type, entry.flags, entry.access_mask = ace.type, ace.flags, ace.mask
    entry.trustee = security.dom_sid(ace.sid)
    return entry

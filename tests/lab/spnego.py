"""A client's side of Kerberos over HTTP."""

import base64

import gssapi

from lab.samba_host import PASSWORD

SPNEGO = gssapi.OID.from_int_seq("1.3.6.1.5.5.2")


def kerberos_context(user, service):
    name = gssapi.Name(user, gssapi.NameType.user)
    login = gssapi.raw.acquire_cred_with_password(name, PASSWORD.encode(), mechs=[SPNEGO])
    target = gssapi.Name(service, gssapi.NameType.hostbased_service)
    return gssapi.SecurityContext(name=target, creds=login.creds, mech=SPNEGO, usage="initiate")


def negotiate(token):
    return {"Authorization": f"Negotiate {base64.b64encode(token).decode()}"}

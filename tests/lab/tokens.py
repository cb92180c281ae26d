"""Documents in the indexer's stored format, for tests that need no file server."""

import base64
import hashlib

EVERYONE = "+AD:S-1-1-0"


def token(rule):
    return base64.urlsafe_b64encode(hashlib.sha256(rule.encode()).digest()[:12]).decode()


def piece(rule):
    return f"1 {token(rule)} 0 1 {rule}"


def document(name, *rules, **fields):
    """Found by whoever passes one of the rules, such as "+AD:S-1-5-21-1-2-3-1105"."""
    return fields | {
        "id": name,
        "allow_token_compiled": [token(rule) for rule in rules],
        "allow_token_compiled_rule": [piece(rule) for rule in rules],
        "allow_token_entry": [token(EVERYONE)],
        "allow_token_entry_rule": [piece(EVERYONE)],
    }


def guarded_rule(number, holder=EVERYONE):
    """A different rule for each number, which anyone who passes holder passes."""
    return f"{holder}&-AD:S-1-5-21-9-9-9-{number // 1000},-AD:S-1-5-21-8-8-8-{number % 1000},+*"


def found(answer):
    """The ids in a search's answer."""
    assert answer.status_code == 200, answer.text
    return {document["id"] for document in answer.json()["response"]["docs"]}

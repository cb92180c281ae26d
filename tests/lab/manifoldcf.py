"""The filter that ManifoldCF's Solr plugin builds from an authority's answer."""

OPEN = "__nosecurity__"


def classic_filter(answer):
    tokens = [
        line.removeprefix("TOKEN:") for line in answer.splitlines() if line.startswith("TOKEN:")
    ]
    held = " ".join(f'"{token}"' for token in tokens)
    levels = (
        f"+((+allow_token_{level}:{OPEN} +deny_token_{level}:{OPEN})"
        f" allow_token_{level}:({held}) -deny_token_{level}:({held}))"
        for level in ("document", "share", "parent")
    )
    return "{!lucene q.op=OR}" + " ".join(levels)

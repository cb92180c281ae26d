"""Runs "trimgate-indexer extract" on local files."""

import json

from lab.deployment import Deployment
from lab.solr import Solr


class Extraction(Deployment):
    """Needs no server. Its settings are those of [indexer]."""

    def __init__(self, **settings):
        super().__init__(None, "files")
        self.sections["solr"]["url"] = self.indexer_url
        self.sections["indexer"] |= settings

    def save(self, contents):
        """The files have no extension, so that only their content can tell their type."""
        paths = [self.folder / f"file-{number}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        return paths

    def extract(self, *contents):
        """One process reads them all, in this order."""
        printed = self.run("indexer", "--json", "extract", *self.save(contents)).stdout
        return [json.loads(line) for line in printed.split("\n")[:-1]]


class SolrCell(Solr):
    """A Solr 9 with the extraction module."""

    def __init__(self, **options):
        super().__init__(9, environment={"SOLR_MODULES": "extraction"}, **options)
        self.create_collection("cell")
        handler = {"name": "/update/extract", "class": "solr.extraction.ExtractingRequestHandler"}
        self.call("cell/config", {"add-requesthandler": handler})
        self.collection_url = f"{self.url}/cell"

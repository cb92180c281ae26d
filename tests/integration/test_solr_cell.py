"""The formats that we lack go to the real Solr Cell of Solr 9."""

import gzip

import pytest

from lab.documents.modern import docx
from lab.extraction import Extraction, SolrCell
from lab.process import free_port

FOREIGN = gzip.compress("lighthouse Zoë 東京".encode())


@pytest.fixture(scope="module")
def solr_cell():
    server = SolrCell()
    yield server
    server.kill()


def test_extracts_without_indexing(solr_cell):
    [without] = Extraction().extract(FOREIGN)
    assert "solr_cell_url" in without["problem"]
    [result] = Extraction(solr_cell_url=solr_cell.collection_url).extract(FOREIGN)
    assert result["content"].endswith("lighthouse Zoë 東京")
    assert (result["content_type"], result.get("problem")) == ("application/gzip", None)
    assert result["recipe"] != without["recipe"]
    solr_cell.update("cell", [])
    assert solr_cell.documents("cell") == []


def test_a_file_that_it_cannot_read_has_a_reason(solr_cell):
    broken = b"7z\xbc\xaf\x27\x1c" + bytes(40)
    [result] = Extraction(solr_cell_url=solr_cell.collection_url).extract(broken)
    assert result["problem"] == "Solr Cell could not read it"


def test_its_text_has_the_same_limit(solr_cell):
    extraction = Extraction(solr_cell_url=solr_cell.collection_url, max_text_size="1KB")
    cut, flood = extraction.extract(*(gzip.compress(b"word " * n) for n in (1000, 1 << 19)))
    assert len(cut["content"]) <= 1024 and "max_text_size" in cut["problem"]
    assert flood["problem"] == "Solr Cell could not read it"


def test_an_outage_is_not_held_against_the_file(solr_cell):
    for url in (f"http://127.0.0.1:{free_port()}/solr/cell", f"{solr_cell.url}/absent"):
        extraction = Extraction(solr_cell_url=url)
        assert extraction.extract(docx("ours"))[0]["content"] == "ours"
        failed = extraction.run("indexer", "extract", *extraction.save([FOREIGN]), status=1)
        assert "Solr Cell" in failed.stderr

"""What the parsers find in each format."""

import random
import re
import statistics

import pytest

from lab.documents.compound import compound
from lab.documents.modern import pdf
from lab.documents.samples import AUTHOR, SAMPLES, TITLE, workbook
from lab.extraction import Extraction
from lab.process import TOP

PUBLIC = TOP.parent / "shared/data/documents"


@pytest.fixture(scope="module")
def found():
    contents = [sample.content for sample in SAMPLES.values()]
    return dict(zip(SAMPLES, Extraction().extract(*contents), strict=True))


@pytest.mark.parametrize("kind", SAMPLES)
def test_reads_each_format(found, kind):
    sample, result = SAMPLES[kind], found[kind]
    assert result.get("problem") is None
    assert result["content_type"] == sample.content_type
    assert set(sample.words.split()) <= set(result["content"].split()), result["content"]
    assert [word for word in sample.absent.split() if word in result["content"]] == []
    if sample.is_named:
        assert (result["title"], result["author"]) == (TITLE, AUTHOR)


def test_shows_numbers_and_dates_as_the_sheet_does():
    cases = [
        ("General", 1234567890123, "1234567890123"),
        ("#,##0.00", -1234567.125, "-1,234,567.13"),
        ("0.0#", 2.5, "2.5"),
        ("0%", 0.256, "26%"),
        ("0.00E+00", 12345, "1.23E+04"),
        ("00000", 501, "00501"),
        ("000\\-0000", 5551234, "555-1234"),
        ('[Red][$€-407]0.00_)" each";(0.00)', 3, "€3.00 each"),
        ("dddd, d mmmm yyyy", 45351, "Thursday, 29 February 2024"),
        ("dd.mm.yy hh:mm:ss", 45351.75, "29.02.24 18:00:00"),
        ("h:mm AM/PM", 0.5625, "1:30 PM"),
        ("[h]:mm", 1.5, "36:00"),
        ('yyyy"年"m"月"', 1, "1900年1月"),
        ("yyyy", 1e300, "1e+300"),
    ]
    cells = "".join(
        f"<row><c s='{style}'><v>{number}</v></c></row>"
        for style, (_, number, _) in enumerate(cases, 1)
    )
    [result] = Extraction().extract(workbook(cells, [code for code, _, _ in cases]))
    assert result["content"].split("\n")[1:] == [shown for _, _, shown in cases]


def test_reads_a_pdf_that_relies_on_a_predefined_character_map():
    font = (
        "/Font<</F<</Type/Font/Subtype/Type0/BaseFont/Mincho/Encoding/90ms-RKSJ-H/DescendantFonts"
        "[<</Type/Font/Subtype/CIDFontType0/BaseFont/Mincho/CIDSystemInfo"
        "<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]>>>>"
    )
    [result] = Extraction().extract(pdf("BT/F 12 Tf 50 700 Td<938c8b9e>Tj ET", font))
    assert result["content"] == "東京"


def test_files_without_text_are_no_problem_but_unknown_ones_are():
    empty, picture, unknown = Extraction().extract(b"", b"GIF89a\1\0\1\0\0\0\0;", b"\0\1\2\3" * 9)
    assert empty.keys() == {"file", "recipe"}
    assert (picture["content_type"], picture.get("problem")) == ("image/gif", None)
    assert "no parser" in unknown["problem"]


def spoiled(source, chance):
    """Yields truncations and mutations of a file, or of each stream of a compound file."""
    if isinstance(source, dict):
        for name, child in source.items():
            yield from (source | {name: other} for other in spoiled(child, chance))
        return
    for size in range(0, len(source), 1 + len(source) // 60):
        yield source[:size]
        mutated = bytearray(source)
        mutated[chance.randrange(len(source))] = chance.choice([0, 255, chance.randrange(256)])
        yield bytes(mutated)


def test_no_truncated_or_mutated_file_crashes_a_parser():
    chance = random.Random(1)
    cases = [
        (kind, compound(source) if isinstance(source, dict) else source)
        for kind, sample in SAMPLES.items()
        for source in spoiled(sample.source, chance)
    ]
    results = Extraction().extract(*(content for _, content in cases))
    crashed = [
        (kind, result["file"])
        for (kind, _), result in zip(cases, results, strict=True)
        if re.search("extract_memory|extract_timeout", result["recipe"])
    ]
    assert crashed == []


def words_of(text):
    return set(re.findall(r"\w+", text.lower()))


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="../shared/data/documents is absent")
def test_recalls_the_words_that_tika_finds():
    files = [file for file in PUBLIC.iterdir() if file.suffix not in (".expected", ".md")]
    recalls = {}
    results = Extraction().extract(*(file.read_bytes() for file in files))
    for file, result in zip(files, results, strict=True):
        reference = file.with_name(f"{file.name}.expected")
        if reference.exists():
            wanted = words_of(reference.read_text())
            recalls[file.name] = len(wanted & words_of(result.get("content", ""))) / len(wanted)
        else:
            assert "content" in result or result["problem"] == "it is encrypted"
    assert {name: recall for name, recall in recalls.items() if recall < 0.7} == {}
    assert statistics.mean(recalls.values()) >= 0.95

"""Compound files (MS-CFB), and the legacy Office formats that live in them."""

import struct
import zlib

FREE, END, FAT_SECTOR = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD


def pack(layout, *values):
    return struct.pack(f"<{layout}", *values)


def wide(text):
    return text.encode("utf-16-le")


class _Sectors:
    def __init__(self, size):
        self.size, self.content, self.chains = size, b"", []

    def add(self, content):
        first, count = len(self.chains), -(-len(content) // self.size)
        self.content += content.ljust(count * self.size, b"\0")
        self.chains += [*range(first + 1, first + count), END][:count]
        return first if count else END

    def table(self):
        entries = self.chains + [FREE] * (-len(self.chains) % 128)
        return pack(f"{len(entries)}I", *entries)


def compound(tree):
    """A dict is a folder, and bytes are a stream."""
    large, small, entries = _Sectors(512), _Sectors(64), []

    def add(name, node, sibling=FREE):
        index = len(entries)
        entries.append(entry := {"name": name, "sibling": sibling, "child": FREE})
        if isinstance(node, dict):
            entry |= {"kind": 1, "start": 0, "size": 0}
            for child in sorted(node, key=lambda key: (len(key), key.upper()), reverse=True):
                entry["child"] = add(child, node[child], entry["child"])
        else:
            start = (small if len(node) < 4096 else large).add(node)
            entry |= {"kind": 2, "start": start, "size": len(node)}
        return index

    add("Root Entry", tree)
    entries[0] |= {"kind": 5, "start": large.add(small.content), "size": len(small.content)}
    small_table = large.add(small.table())
    directory = large.add(
        b"".join(
            pack("64sHBB", wide(e["name"]), 2 * len(e["name"]) + 2, e["kind"], 1)
            + pack("3I36xIQ", FREE, e["sibling"], e["child"], e["start"], e["size"])
            for e in entries
        )
    )
    tables = range(len(large.chains), len(large.chains) + len(large.chains) // 127 + 1)
    large.chains += [FAT_SECTOR] * len(tables)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + pack("16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    header += pack("II4xI", len(tables), directory, 4096)
    header += pack("4I", small_table, len(small.table()) // 512, END, 0)
    header += pack(f"{len(tables)}I", *tables)
    return header.ljust(512, b"\xff") + large.content + large.table()


def summary(title, author):
    values = [pack("IHxx", 2, 1252)]
    for text in (title, author):
        raw = text.encode("cp1252") + b"\0" * (4 - len(text) % 4)
        values.append(pack("II", 30, len(raw)) + raw)
    index, offset = b"", 32
    for number, value in zip((1, 2, 4), values, strict=True):
        index, offset = index + pack("II", number, offset), offset + len(value)
    kind = bytes.fromhex("e0859ff2f94f6810ab9108002b27b3d9")
    head = pack("HHI16xI16sI", 0xFFFE, 0, 0x20005, 1, kind, 48)
    return {"\5SummaryInformation": head + pack("II", offset, 3) + index + b"".join(values)}


def packaged(name, content):
    """A file as the Object Packager embeds it."""
    path = name.encode() + b"\0"
    native = pack("H", 2) + path + path + pack("II", 0x30000, len(path)) + path
    native += pack("I", len(content)) + content
    return {"\1Ole10Native": pack("I", len(native)) + native}


def doc(*pieces, flags=0):
    """A piece is bytes in code page 1252, or a string. They are stored last first."""
    text, offsets, ends = b"", [], [0]
    for piece in reversed(pieces):
        offset = 1024 + len(text)
        offsets.insert(0, offset if isinstance(piece, str) else offset * 2 | 1 << 30)
        text += wide(piece) if isinstance(piece, str) else piece
    for piece in pieces:
        ends.append(ends[-1] + (len(wide(piece)) // 2 if isinstance(piece, str) else len(piece)))
    table = pack(f"{len(ends)}I", *ends) + b"".join(pack("HIH", 0, at, 0) for at in offsets)
    clx = pack("BH2xBI", 1, 2, 2, len(table)) + table
    header = pack("HH6xH", 0xA5EC, 0xC1, 0x200 | flags).ljust(0x1A2, b"\0") + pack(
        "II", 0, len(clx)
    )
    return {"WordDocument": header.ljust(1024, b"\0") + text, "1Table": clx}


def word6(text, language):
    header = pack("HHxxH16xII", 0xA5DC, 101, language, 768, 768 + len(text))
    return {"WordDocument": header.ljust(768, b"\0") + text}


def biff(*records, version=0x600):
    """One substream, from pairs of a type and a body."""
    records = [(0x809, pack("HH", version, 5)), *records, (0x0A, b"")]
    return b"".join(pack("HH", kind, len(body)) + body for kind, body in records)


def biff_string(text, length="H"):
    return pack(f"{length}B", len(text), 1) + wide(text)


def ppt_record(kind, body, instance=0):
    """A list makes a container."""
    version, body = (15, b"".join(body)) if isinstance(body, list) else (0, body)
    return pack("HHI", version | instance << 4, kind, len(body)) + body


def ppt_object(content):
    return ppt_record(4113, pack("I", len(content)) + zlib.compress(content), instance=1)


def ppt(*edits, token=0xE391C05F):
    """Each edit maps object numbers to records, which replace those of earlier edits."""
    stream, last_edit = b"", 0
    for edit in edits:
        directory = b""
        for number, record in edit.items():
            directory, stream = (
                directory + pack("II", 1 << 20 | number, len(stream)),
                stream + record,
            )
        atom = ppt_record(4085, pack("8xII12x", last_edit, len(stream)))
        stream += ppt_record(6002, directory)
        last_edit, stream = len(stream), stream + atom
    user = ppt_record(4086, pack("III", 20, token, last_edit))
    return {"PowerPoint Document": stream, "Current User": user}


def msg(properties, attachments=(), code_page=1252):
    """Takes strings, bytes and nested messages under their tags, such as 0x0037001F."""
    tree = {"__properties_version1.0": pack("32xIIQ", 0x3FFD0003, 6, code_page)}
    for tag, value in properties.items():
        tree[f"__substg1.0_{tag:08X}"] = wide(value) if isinstance(value, str) else value
    for number, attachment in enumerate(attachments):
        tree[f"__attach_version1.0_#{number:08X}"] = msg(attachment)
    return tree

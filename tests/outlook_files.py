"""Small .msg and winmail.dat files, laid out by [MS-CFB], [MS-OXMSG] and [MS-OXTNEF]."""

import struct
from datetime import datetime, timedelta

_END, _FREE = 0xFFFFFFFE, 0xFFFFFFFF


def compound(tree):
    """A compound file of nested dicts. Its streams are under 4,096 bytes, and 50 KB together."""
    entries, small, chains = [["Root Entry", 5, _FREE, _FREE, 0, 0]], bytearray(), []

    def add(parent, children):
        link = parent, 3
        for name, held in children.items():
            link[0][link[1]] = len(entries)
            entry = [name, 1 if isinstance(held, dict) else 2, _FREE, _FREE, _END, 0]
            entries.append(entry)
            link = entry, 2
            if isinstance(held, dict):
                add(entry, held)
            elif held:
                assert len(held) < 4096
                entry[4:] = _chain(chains, len(held), 64), len(held)
                small.extend(held + bytes(-len(held) % 64))

    add(entries[0], tree)
    table = [0xFFFFFFFD]
    entries[0][4:] = _chain(table, len(small), 512), len(small)
    small_table = _numbers(chains)
    small_table_at = _chain(table, len(small_table), 512)
    listing = b"".join(
        struct.pack("<64sHBB3I36xIQ", n.encode("utf-16-le"), 2 * len(n) + 2, k, 1, _FREE, *rest)
        for n, k, *rest in entries
    )
    listing_at = _chain(table, len(listing), 512)
    header = struct.pack(
        "<8s16x5H10x8I",
        *(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 0x3E, 3, 0xFFFE, 9, 6),
        *(1, listing_at, 0, 4096, small_table_at, len(small_table) // 512, _END, 0),
    )
    sectors = header + _numbers([0])[:436], _numbers(table), small, small_table, listing
    return b"".join(part + bytes(-len(part) % 512) for part in sectors)


def _chain(table, size, unit):
    start = len(table)
    table += [*range(start + 1, start + -(-size // unit)), _END]
    return start


def _numbers(numbers):
    numbers = numbers + [_FREE] * (-len(numbers) % 128)
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _storage(properties, header=8):
    """Bytes are text in a code page, and a bytearray is binary."""
    streams, listed = {}, bytes(header)
    for pid, value in properties.items():
        kind = {int: 0x03, datetime: 0x40, str: 0x1F, bytes: 0x1E, bytearray: 0x102}[type(value)]
        if isinstance(value, datetime):
            value = (value - datetime(1601, 1, 1)) // timedelta(microseconds=1) * 10
        elif not isinstance(value, int):
            content = value.encode("utf-16-le") if isinstance(value, str) else bytes(value)
            streams[f"__substg1.0_{pid:04X}{kind:04X}"], value = content, len(content)
        listed += struct.pack("<HHIQ", kind, pid, 6, value)
    return streams | {"__properties_version1.0": listed}


def item(properties, recipients=(), attachments=(), is_attached=False):
    """An attachment is its name with bytes, or with another item."""
    tree = _storage(properties, 24 if is_attached else 32)
    for number, (kind, name, address) in enumerate(recipients):
        about = {0x0C15: kind, 0x3001: name, 0x3003: "/O=FIRM/CN=X", 0x39FE: address}
        tree[f"__recip_version1.0_#{number:08X}"] = _storage(about)
    for number, (name, held) in enumerate(attachments):
        if isinstance(held, dict):
            storage = _storage({0x3001: name, 0x3705: 5}) | {"__substg1.0_3701000D": held}
        else:
            storage = _storage({0x3707: name, 0x3705: 1, 0x3701: bytearray(held)})
        tree[f"__attach_version1.0_#{number:08X}"] = storage
    return tree


def winmail(body, files):
    def attribute(level, name, kind, value):
        start = struct.pack("<BHHI", level, name, kind, len(value))
        return start + value + struct.pack("<H", sum(value) & 0xFFFF)

    content = b"\x78\x9f\x3e\x22\x01\x00" + attribute(1, 0x9007, 6, struct.pack("<Q", 1252))
    content += attribute(1, 0x800C, 2, body)
    for name, held in files.items():
        content += attribute(2, 0x9002, 6, bytes(14))
        content += attribute(2, 0x8010, 1, name.encode("cp1252") + b"\0")
        content += attribute(2, 0x800F, 6, held)
    return content

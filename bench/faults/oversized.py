"""Small files that claim, or unpack to, far more than the limits allow."""

import base64
import io
import struct
import zipfile
import zlib

import numpy as np
import openpyxl

from tests.face.clips import write_video

_MAIN = b'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_HEAD = b'<row><c t="inlineStr"><is><t>id</t></is></c></row>'
_SHEET, _STRINGS, _STYLES = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"


def _sheet(rows, before=b"", after=b""):
    return b"<worksheet %b>%b<sheetData>%b</sheetData>%b</worksheet>" % (
        (_MAIN, before, _HEAD + rows, after)
    )


def _strings(items):
    return b"<sst %b>%b</sst>" % (_MAIN, items)


def workbook(parts):
    """A sound workbook, but for `parts`."""
    book = openpyxl.Workbook()
    book.active.append(["id"])
    book.save(sound := io.BytesIO())
    source, file = zipfile.ZipFile(sound), io.BytesIO()
    parts = {name: source.read(name) for name in source.namelist()} | parts
    if _STRINGS.encode() not in (types := parts["[Content_Types].xml"]):
        kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
        listed = f'<Override PartName="/{_STRINGS}" ContentType="{kind}"/></Types>'
        parts["[Content_Types].xml"] = types.replace(b"</Types>", listed.encode())
        parts.setdefault(_STRINGS, _strings(b""))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def _understated(content):
    """Its directory says that the sheet unpacks to 1 kB."""
    entry = content.rindex(_SHEET.encode()) - 46
    return content[: entry + 24] + struct.pack("<I", 1000) + content[entry + 28 :]


def tables():
    """Name, content, and words that the refusal must hold."""
    huge = workbook({_SHEET: _sheet(b" " * 200 * 2**20)})
    yield "xlsx of 200 MB unpacked", huge, "unpacks to more"
    yield "the same, understated", _understated(huge), "damaged"
    entities = b'<!DOCTYPE sst [<!ENTITY a "%b">]>' % (b"a" * 10**6)
    first_string = b'<row><c t="s"><v>0</v></c></row>'
    for name, parts, words in [
        ("3 million strings", {_STRINGS: _strings(b"<si><t>a</t></si>" * 3_000_000)}, "texts"),
        ("10 million styles", {_STYLES: b"<s>%b</s>" % (b"<xf/>" * 10**7)}, "styles"),
        ("entities", {_STRINGS: entities + _strings(b"<si><t>&a;</t></si>" * 999)}, "entities"),
        ("a million rows", {_SHEET: _sheet(b"<row><c><v>1</v></c></row>" * 10**6)}, "rows"),
        ("10 million empty rows", {_SHEET: _sheet(b"<row/>" * 10**7)}, "rows"),
        ("a row of 10 million", {_SHEET: _sheet(b"<row>%b</row>" % (b"<c/>" * 10**7))}, "one row"),
        ("row 4 billion", {_SHEET: _sheet(b'<row r="4000000000"><c><v>1</v></c></row>')}, "rows"),
        (
            "17 billion cells declared",
            {
                _SHEET: _sheet(
                    b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>',
                    before=b'<dimension ref="A1:XFD1048576"/>',
                )
            },
            "more cells than the header",
        ),
        (
            "one long text in every row",
            {
                _STRINGS: _strings(b"<si><t>%b</t></si>" % (b"a " * 10**6)),
                _SHEET: _sheet(first_string * 90_000),
            },
            "MB of text",
        ),
    ]:
        yield f"xlsx with {name}", workbook(parts), words
    yield "CSV with 2 million rows", b"id,sex\n" + b"1234,f\n" * 2_000_000, "100,000 rows"
    yield "CSV with 19 million empty lines", b"id,sex\n" + b"\n" * 19_000_000, "rows"
    yield "CSV with 5 million columns", b"id" + b",a" * 5_000_000, "columns"
    yield "CSV with 9 million cells", b"id%b\n" % (b",a" * 99) + _wide_rows(), "rows"


def _wide_rows():
    return (b"1" + b",2" * 99 + b"\n") * 90_000


def videos(folder):
    small = [np.zeros((240, 320, 3), np.uint8)] * 2
    wide = write_video(folder / "wide.mp4", [np.zeros((4608, 4608, 3), np.uint8)])
    yield "video of 4608 x 4608", wide.read_bytes(), "4096 x 4096"
    long = write_video(folder / "long.mkv", small, [0, 3700])
    yield "video of 62 minutes", long.read_bytes(), "60 minutes"


def picture():
    """A PNG that declares 100 megapixels."""

    def part(kind, content):
        whole = kind + content
        return struct.pack(">I", len(content)) + whole + struct.pack(">I", zlib.crc32(whole))

    head = part(b"IHDR", struct.pack(">IIBBBBB", 10_000, 10_000, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + part(b"IDAT", zlib.compress(bytes(10**6)))


def in_base64(content):
    return base64.b64encode(content).decode()

"""Small files of each binary format, and ways to look at what was read."""

import io
import struct
import tarfile
import zipfile
from datetime import date
from hashlib import md5
from html import escape

import openpyxl

_PDF_PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")
_NO_COPYING = -64


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def texts(collection):
    return [document.text for document in collection.documents]


def reasons(collection):
    return {item.source: item.reason for item in collection.skipped}


def noted(collection, words):
    return any(words in note for note in collection.remarks)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return buffer.getvalue()


def docx(body, title="", parts=()):
    return zipped(
        {
            "word/document.xml": f'<document xmlns="urn:word"><body>{body}</body></document>',
            "docProps/core.xml": f"<c><title>{title}</title><created>2021-03-04</created></c>",
            **dict(parts),
        }
    )


def odt(body, styles=""):
    return zipped(
        {"content.xml": f'<c xmlns="urn:text">{styles}<body><text>{body}</text></body></c>'}
    )


def relations(**targets):
    listed = "".join(f'<Relationship Id="{id_}" Target="{to}"/>' for id_, to in targets.items())
    return f"<Relationships>{listed}</Relationships>"


def pptx(slides, notes=""):
    """Of titles and texts. The parts are numbered against the slides' order."""

    def shape(text, kind):
        lines = "".join(f"<p><r><t>{escape(line)}</t></r></p>" for line in text.split("\n"))
        return f'<sp><nvSpPr><nvPr><ph type="{kind}"/></nvPr></nvSpPr><txBody>{lines}</txBody></sp>'

    names = {f"r{n}": f"slides/slide{99 - n}.xml" for n in range(len(slides))}
    listed = "".join(f'<sldId id="7" r:id="{id_}"/>' for id_ in names)
    parts = {
        f"ppt/{name}": f"<sld>{shape(text, 'body')}{shape(title, 'title')}"
        f"{shape('12', 'sldNum')}</sld>"
        for name, (title, text) in zip(names.values(), slides, strict=True)
    }
    return zipped(
        {
            "ppt/presentation.xml": f'<p xmlns:r="urn:r"><sldIdLst>{listed}</sldIdLst></p>',
            "ppt/_rels/presentation.xml.rels": relations(**names),
            "ppt/slides/_rels/slide99.xml.rels": relations(n="../notesSlides/notesSlide1.xml"),
            "ppt/notesSlides/notesSlide1.xml": f"<notes>{shape(notes, 'body')}</notes>",
            **parts,
        }
    )


def epub(title, chapters, more=()):
    names = [f"part {9 - n}.xhtml" for n in range(len(chapters))]
    items = "".join(f'<item id="{n}" href="{n.replace(" ", "%20")}"/>' for n in names)
    spine = "".join(f'<itemref idref="{name}"/>' for name in ["contents", *names])
    about = f"<metadata><title>{escape(title)}</title><date>2020-05-06</date></metadata>"
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<c><rootfile full-path="book/a.opf"/></c>',
            "book/a.opf": f'<package>{about}<item id="contents" href="x" properties="nav"/>'
            f"{items}{spine}</package>",
            **{
                f"book/{name}": f"<html><head><title/></head><p>{escape(text)}</p></html>"
                for name, text in zip(names, chapters, strict=True)
            },
            **dict(more),
        }
    )


def rtf(*paragraphs):
    def spelled(sign):
        units = struct.unpack(f"<{len(sign.encode('utf-16-le')) // 2}h", sign.encode("utf-16-le"))
        plain = f"\\{sign}" if sign in "\\{}" else sign
        return plain if sign.isascii() else "".join(f"\\u{unit}?" for unit in units)

    body = "\\par\r\n".join("".join(map(spelled, each)) for each in paragraphs)
    return rf"{{\rtf1\ansi{{\fonttbl{{\f0 Arial;}}}}\pard {body}\par}}"


def msg(properties, attachments=()):
    """An Outlook message, from its properties by number."""

    def storage(own, header):
        streams = {}
        for number, value in (own | {0x3FDE: 65001}).items():
            kind = {str: 0x1F, bytes: 0x102, int: 3, date: 0x40}[type(value)]
            if isinstance(value, date):
                value = (value - date(1601, 1, 1)).days * 864 * 10**9
            elif not isinstance(value, int):
                data = value if kind == 0x102 else value.encode("utf-16-le")
                streams[f"__substg1.0_{number:04X}{kind:04X}"], value = data, len(data)
            header += struct.pack("<HHIQ", kind, number, 6, value)
        return streams | {"__properties_version1.0": header}

    attached = {
        f"__attach_version1.0_#{n:08X}": storage({0x3707: name, 0x3701: data, 0x3705: 1}, bytes(8))
        for n, (name, data) in enumerate(dict(attachments).items())
    }
    return compound_file(storage(properties, bytes(32)) | attached)


def compound_file(tree):
    """The container of the older Office formats. Each stream is under 4,096 bytes."""
    end, none = 0xFFFFFFFE, 0xFFFFFFFF
    entries, small, small_chains = [["Root Entry", 5, none, none, 0, 0]], b"", []

    def chain(first, count):
        return [*range(first + 1, first + count), end][:count]

    def add(parent, children):
        nonlocal small
        for name, content in children.items():
            entry = [name, 1, entries[parent][3], none, 0, 0]  # then: sibling, child, start, size
            entries[parent][3] = len(entries)
            entries.append(entry)
            if isinstance(content, dict):
                add(len(entries) - 1, content)
            else:
                count = -(-len(content) // 64)
                entry[1], entry[4:] = 2, (len(small_chains) if count else end, len(content))
                small_chains.extend(chain(len(small_chains), count))
                small += content.ljust(64 * count, b"\0")

    def numbers(values):
        return struct.pack(f"<{len(values)}I", *values) + b"\xff" * (-4 * len(values) % 512)

    add(0, tree)
    table = numbers(small_chains)
    counts = [-(-size // 512) for size in (128 * len(entries), len(table), len(small))]
    starts = [1, 1 + counts[0], 1 + counts[0] + counts[1]]
    entries[0][4:] = starts[2], len(small)
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, none, *rest
        )
        for name, kind, *rest in entries
    )
    chains = [0xFFFFFFFD, *(n for pair in zip(starts, counts, strict=True) for n in chain(*pair))]
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9I", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, starts[1], counts[1], end, 0, 0
    )
    sectors = header.ljust(512, b"\xff"), numbers(chains), directory, table, small
    return b"".join(part + bytes(-len(part) % 512) for part in sectors)


def ods(rows):
    base = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{base}:{name}:1.0"' for name in ("office", "table", "text"))
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    lines = (f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="One">{"".join(lines)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def xlsx(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def pdf(*lines, password=None, info="", answer=""):
    """One page. With a password, even an empty one, it is encrypted and forbids copying."""
    content = f"BT /F 12 Tf 14 TL 50 700 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET"
    stream, trailer = content.encode("latin-1"), ""
    if password is not None:  # revision 2 of the standard security handler
        owner = bytes(32)
        padded = (password.encode() + _PDF_PADDING)[:32]
        key = md5(padded + owner + struct.pack("<i", _NO_COPYING) + b"id").digest()[:5]
        stream = _rc4(md5(key + bytes([4, 0, 0, 0, 0])).digest()[:10], stream)
        trailer = (
            f"/ID [(id) (id)] /Encrypt << /Filter /Standard /V 1 /R 2 /P {_NO_COPYING} "
            f"/O <{owner.hex()}> /U <{_rc4(key, _PDF_PADDING).hex()}> >>"
        )
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R %s >>"
        % (b"/AcroForm << /Fields [6 0 R] >>" * bool(answer)),
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources "
        b"<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica "
        b"/Encoding /WinAnsiEncoding >> >> >> %s >>" % (b"/Annots [6 0 R]" * bool(answer)),
        b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream),
        f"<< {info} >>".encode(),
        b"<< /Type /Annot /Subtype /Widget /FT /Tx /F 4 /T (a) /V (%s) /DA (/Helv 12 Tf 0 g) "
        b"/Rect [50 500 500 520] /P 3 0 R >>" % answer.encode(),
    ]
    data, index = b"%PDF-1.4\n", "xref\n0 7\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    end = f"trailer\n<< /Size 7 /Root 1 0 R /Info 5 0 R {trailer} >>\nstartxref\n{len(data)}\n%%EOF"
    return data + (index + end).encode()


def _rc4(key, data):
    box, j = list(range(256)), 0
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) % 256
        box[i], box[j] = box[j], box[i]
    result, j = bytearray(), 0
    for count, byte in enumerate(data, 1):
        i = count % 256
        j = (j + box[i]) % 256
        box[i], box[j] = box[j], box[i]
        result.append(byte ^ box[(box[i] + box[j]) % 256])
    return bytes(result)

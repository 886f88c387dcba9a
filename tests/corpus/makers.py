"""Small files of each binary format, and ways to look at what was read."""

import io
import struct
import tarfile
import zipfile
from hashlib import md5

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


def docx(body, title=""):
    return zipped(
        {
            "word/document.xml": f'<document xmlns="urn:word"><body>{body}</body></document>',
            "docProps/core.xml": f"<c><title>{title}</title><created>2021-03-04</created></c>",
        }
    )


def odt(body):
    return zipped({"content.xml": f'<c xmlns="urn:text"><body><text>{body}</text></body></c>'})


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


def pdf(*lines, password=None):
    """One page. With a password, even an empty one, it is encrypted and forbids copying."""
    content = f"BT /F 12 Tf 14 TL 50 700 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET"
    stream, trailer = content.encode(), ""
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
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources "
        b"<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>",
        b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream),
    ]
    data, index = b"%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    end = f"trailer\n<< /Size 5 /Root 1 0 R {trailer} >>\nstartxref\n{len(data)}\n%%EOF"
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

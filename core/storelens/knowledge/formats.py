"""Read Markdown, text, PDF and Word files as lines, some of which are headings."""

import io
import re
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from storelens.knowledge.splitting import TextLine
from storelens.text.characters import detect_encoding
from storelens.text.errors import UserError

LARGEST_MEGABYTES = 200
_LONGEST_TEXT = 5_000_000
_STAMP = 30
_NARROWEST_COLUMN = 50
_MARKDOWN_HEADING = re.compile(r" {0,3}(#{1,6})\s+(\S.*)")
_MARKUP = re.compile(r"!?\[([^\[\]]{0,200})\]\([^()]{0,500}\)|\*\*(?=\S)([^*]{1,200})\*\*")
# How Chinese handbooks number their headings, outermost first. A line that ends a sentence is a rule, and no heading.
_NUMBER = "[一二三四五六七八九十百\\d]+"
_NUMBERED_HEADING = re.compile(
    rf"(?:(第{_NUMBER}[章篇]|Chapter \d+)|(第{_NUMBER}节)|([一二三四五六七八九十]+、)|(\d+\.\d+ (?=\D\D)))"
    rf"[^。；;，,.]{{0,30}}"
)
# PDFium may be used by one thread at a time.
_PDFIUM = threading.Lock()


def read_content(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_MEGABYTES * 2**20:
            raise UserError("knowledge.too_large", most=LARGEST_MEGABYTES)
        return path.read_bytes()
    except OSError as error:
        raise UserError("knowledge.unreadable", reason=error.strerror) from error


def read_lines(content: bytes, suffix: str) -> list[TextLine]:
    if not content:
        raise UserError("knowledge.empty")
    lines = list(READERS[suffix](content))
    length = sum(len(line.text.strip()) for line in lines)
    if not length:
        raise UserError("knowledge.scanned" if suffix == ".pdf" else "knowledge.empty")
    if length > _LONGEST_TEXT:
        raise UserError("knowledge.too_long", most=_LONGEST_TEXT)
    return lines


def markdown_lines(text: str) -> Iterator[TextLine]:
    in_code = False
    for line in text.splitlines():
        if line.lstrip().startswith("```"):
            in_code = not in_code
        elif in_code:
            yield TextLine(line)
        elif heading := _MARKDOWN_HEADING.fullmatch(plain := _MARKUP.sub(r"\1\2", line)):
            yield TextLine(heading[2].rstrip("# "), len(heading[1]))
        else:
            yield TextLine(plain)


def _markdown(content: bytes) -> Iterator[TextLine]:
    return markdown_lines(_decoded(content))


def _text(content: bytes) -> Iterator[TextLine]:
    return map(_unstyled, _decoded(content).splitlines())


def _decoded(content: bytes) -> str:
    if (encoding := detect_encoding(content)) is None or "\0" in (text := content.decode(encoding)):
        raise UserError("knowledge.damaged")
    return text


def _unstyled(text: str, page: int | None = None) -> TextLine:
    numbered = _NUMBERED_HEADING.fullmatch(text.strip())
    return TextLine(text.strip(), 1 + (numbered.lastindex or 0) if numbered else 0, page)


def _pdf(content: bytes) -> Iterator[TextLine]:
    import pypdfium2

    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            pages = [page.get_textpage().get_text_bounded() for page in document]
            # Scanner apps stamp a few words of their own on each picture.
            if all(len(text) < _STAMP and _has_picture(page) for text, page in zip(pages, document, strict=True)):
                raise UserError("knowledge.scanned")
    except pypdfium2.PdfiumError as error:
        raise UserError("knowledge.locked" if "password" in str(error) else "knowledge.damaged") from error
    return (_unstyled(line, number) for number, text in enumerate(pages, 1) for line in _unwrapped(text))


def _has_picture(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    return any(page.get_objects([FPDF_PAGEOBJ_IMAGE]))


def _unwrapped(page: str) -> list[str]:
    """Join the lines that a PDF broke at the margin, which in Chinese happens even within a word."""
    lines = [line.strip() for line in page.splitlines()]
    full = max(0.8 * max((len(line.encode()) for line in lines), default=0), _NARROWEST_COLUMN)
    text = ""
    for line in lines:
        wraps = len(line.encode()) >= full and not line.endswith(tuple("。！？；：.!?:"))
        space = " " if wraps and line[-1].isascii() else ""
        text += line + (space if wraps else "\n")
    return text.splitlines()


def _word(content: bytes) -> Iterator[TextLine]:
    import docx

    if content.startswith(b"\xd0\xcf\x11\xe0"):  # Word's older container, which it also uses for encrypted files.
        raise UserError(
            "knowledge.locked" if "EncryptedPackage".encode("utf-16-le") in content else "knowledge.old_word"
        )
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_MEGABYTES * 2**20:
                raise UserError("knowledge.too_large", most=LARGEST_MEGABYTES)
        return iter([line for block in docx.Document(io.BytesIO(content)).iter_inner_content() for line in _of(block)])
    except UserError:
        raise
    except Exception as error:  # The zip, XML and Word readers each fail in many ways of their own.
        raise UserError("knowledge.damaged") from error


def _of(block: Any) -> Iterator[TextLine]:
    """The lines of a Word paragraph or table."""
    if hasattr(block, "rows"):
        # A merged cell is listed once for each column that it spans.
        yield from (TextLine(" | ".join({cell._tc: cell.text for cell in row.cells}.values())) for row in block.rows)
    elif block.text.strip() and (style := re.fullmatch(r"Title|Heading (\d)", block.style.name or "")):
        yield TextLine(block.text.strip(), int(style[1] or 0) + 1)
    else:
        line = _unstyled(block.text)
        yield line._replace(level=line.level and line.level + 10)  # Below every styled heading.


READERS: dict[str, Callable[[bytes], Iterator[TextLine]]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".txt": _text,
    ".pdf": _pdf,
    ".docx": _word,
    ".doc": _word,
}

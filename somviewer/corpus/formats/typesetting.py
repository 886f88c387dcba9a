"""Words and accents that typesetting has broken apart."""

import re
import unicodedata

import regex

from somviewer.util.strings import CHINESE_AND_JAPANESE

PAGE = "\ufdd3"  # our own mark for the start of a page

_BREAK = "\ufffe"  # PDFium's mark for a hyphen and the line end after it
_BROKEN_WORD = re.compile(r"[-\xad\u2010](?<=[^\W\d_].) ?\n+(?=\ufdd3?[^\W\d_])")
_WORD_START = re.compile(r"\ufdd3?(\w*)")
_SIGN = rf"[{CHINESE_AND_JAPANESE}\u3001-\u303f\uff01-\uff5e]"  # with their punctuation
_FALSE_SPACE = regex.compile(rf"[ \n](?<={_SIGN}[ \n])(?={_SIGN})")
_LONGEST_WORD = 40
# TeX sets an accent before its letter. People also type an acute for the apostrophe of "it's".
_ACCENTS = dict(
    zip(
        "¨´`ˆ˜ˇ˘˚˙˝¸¯",
        "\u0308\u0301\u0300\u0302\u0303\u030c\u0306\u030a\u0307\u030b\u0327\u0304",
        strict=True,
    )
)
_LOOSE_ACCENT = re.compile(rf"(?!´[sm]\b|(?<!\w)`)([{''.join(_ACCENTS)}])([A-Za-zı])|([cCsS])¸")


def rejoined(text: str) -> str:
    if not text.isascii():
        text = _LOOSE_ACCENT.sub(_accented, _FALSE_SPACE.sub("", text))
    first, *pieces = _BROKEN_WORD.sub(_BREAK, text).split(_BREAK)
    compounds = set(re.findall(r"-(?<=(\w\w)-)(\w+)", text.lower())) if pieces else set()
    parts = [first]
    for piece in pieces:
        before, after = parts[-1][-2:], _WORD_START.findall(piece[:_LONGEST_WORD])[0]
        capital = after[:1].isupper() and not before.isupper()
        if capital or after[:1].isdigit() or (before.lower(), after.lower()) in compounds:
            parts.append("-")  # the word has it elsewhere too, or is like 'non-European'
        parts.append(piece)
    return "".join(parts).replace("\xad", "")


def _accented(pair: re.Match[str]) -> str:
    accent, letter = pair[1] or "¸", (pair[2] or pair[3]).replace("ı", "i")
    whole = unicodedata.normalize("NFC", letter + _ACCENTS[accent])
    return whole if len(whole) == 1 else pair[0]

"""Tags as such: their colours, and renaming, merging and deleting them."""

from zlib import crc32

from somviewer.errors import SomviewerError, check_choice
from somviewer.work.work import Work, tag_name

COLOURS = "blue", "amber", "green", "pink", "red", "sky", "yellow"

_TABLES = "tags", "rejections", "suggested", "decisions", "quotations", "tag_colours"


def colours(work: Work) -> dict[str, int]:
    """Each tag's, among `COLOURS`. Unless one was chosen, its name picks one that is free."""
    found = {
        tag: COLOURS.index(min(chosen))
        for tag, chosen in work.tag_colours.items()
        if min(chosen) in COLOURS
    }
    for tag in work.tag_names:
        first, taken = crc32(tag.encode()), list(found.values())
        in_turn = [(first + step) % len(COLOURS) for step in range(len(COLOURS))]
        found.setdefault(tag, min(in_turn, key=taken.count))
    return found


def coloured(work: Work, tag: str, colour: str) -> Work:
    check_choice("colour", colour, COLOURS)
    return work.with_text("tag_colours", _known(work, tag), colour)


def deleted(work: Work, tag: str) -> Work:
    """With its quotations. The documents stay."""
    tag = _known(work, tag)
    for table in _TABLES:
        work = work.changed(table, tag, gone=work.facts(table, tag))
    return work


def renamed(work: Work, tag: str, name: str) -> Work:
    """Under another tag's name, it is merged into that."""
    tag, name = _known(work, tag), tag_name(name)
    result = deleted(work, tag)
    if name not in result.tag_names:
        result = result.with_text("tag_colours", name, COLOURS[colours(work).get(tag, 0)])
    for table in _TABLES[:-1]:
        result = result.changed(table, name, new=work.facts(table, tag))
    result = result.changed("suggested", name, gone=work.confirmed(tag) | work.confirmed(name))
    return result.changed("rejections", name, gone=result.facts("tags", name))


def _known(work: Work, typed: str) -> str:
    if (tag := tag_name(typed)) not in (*work.tag_names, *work.rejections, *work.decisions):
        raise SomviewerError(
            f"There is no tag '{tag}'. Tags: {', '.join(work.tag_names) or 'none'}."
        )
    return tag

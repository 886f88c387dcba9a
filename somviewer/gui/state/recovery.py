"""The private folder that keeps each map until it has a file of its own."""

import re
import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from somviewer.settings import MAP_SUFFIX
from somviewer.util.files import discard_drafts, own_folder


class Slot:
    """A map's place there. Other windows leave it alone until it is released."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(f"{path}.lock")
        self._lock.setStaleLockTime(0)  # a lock is stale when its process has died, however young

    @classmethod
    def new(cls, name: str) -> "Slot":
        plain = re.sub(r"[^\w .()-]", "_", name)[:50].strip(" .")
        slot = cls(own_folder("recovery") / f"{plain} {secrets.token_hex(4)}{MAP_SUFFIX}")
        slot.claim()
        return slot

    def claim(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        for suffix in ("", "-journal"):
            with suppress(OSError):
                Path(f"{self.path}{suffix}").unlink()
        discard_drafts(self.path)
        self.release()


def is_inside(path: Path) -> bool:
    with suppress(OSError):
        return path.resolve().parent == own_folder("recovery").resolve()
    return False


def name_of(path: Path) -> str:
    return path.stem.rpartition(" ")[0]


def unclaimed() -> tuple[Path, ...]:
    """The maps that no window has open, the latest first. What crashes have left is cleared."""
    times = {}
    with suppress(OSError):
        folder = own_folder("recovery")
        locked = (lock.with_suffix("") for lock in folder.glob("*.lock"))
        for slot in map(Slot, {*folder.glob(f"*{MAP_SUFFIX}"), *locked}):
            if slot.claim():
                discard_drafts(slot.path)
                if slot.path.exists():
                    times[slot.path] = slot.path.stat().st_mtime_ns
                slot.release()
    return tuple(sorted(times, key=times.__getitem__, reverse=True))

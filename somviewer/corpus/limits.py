"""How much is read before a file is refused."""

from dataclasses import dataclass

from somviewer.corpus.findings import Unreadable

MEGABYTE = 10**6
FILE_SIZE = 4000 * MEGABYTE
TEXT_SIZE = 250 * MEGABYTE  # of a file that is held as one text
UNPACKED_SIZE = 4000 * MEGABYTE
UNPACKED_RATIO = 500  # times the packed size
UNPACKED_ALWAYS = 200 * MEGABYTE  # allowed whatever the ratio
ARCHIVE_DEPTH = 8
FOLDER_DEPTH = 100
WORKER_SECONDS = 900  # for one file, or for one page of a scan
WORKER_MEMORY = 8000 * MEGABYTE


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Unreadable(f"it is larger than the limit of {limit // MEGABYTE:,} MB")


@dataclass
class Allowance:
    """What a packed file may grow to, with all the archives inside it."""

    packed: int
    growth: int = 0

    def spend(self, growth: int) -> None:
        self.growth += max(0, growth)
        limit = min(UNPACKED_SIZE, max(UNPACKED_ALWAYS, UNPACKED_RATIO * self.packed))
        if self.packed + self.growth > limit:
            raise Unreadable(f"it unpacks to more than its limit of {limit // MEGABYTE:,} MB")

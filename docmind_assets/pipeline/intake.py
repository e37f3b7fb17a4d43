"""Finds new and changed files, and copies them into the archive. Sources are only read."""

import hashlib
import math
import os
import re
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from docmind_assets.archive.archive import STORE_FOLDER, Archive
from docmind_assets.archive.sources import Arrival, known_signatures, path_text, register, removed_ids
from docmind_assets.errors import DocMindError, UnreadableFileError
from docmind_assets.parsing.limits import check_file_size

# Hidden files, editors' lock and backup files, unfinished downloads, and what Windows and NAS boxes leave about.
PASSED_OVER = re.compile(
    r"\..*|~.*|.*~|#.*#|.*\.(tmp|temp|part|partial|crdownload|download|swp|lock)|.*:Zone\.Identifier"
    r"|thumbs\.db|desktop\.ini|@eaDir|__MACOSX|\$RECYCLE\.BIN|System Volume Information|lost\+found",
    re.IGNORECASE | re.DOTALL,
)
LEFT_OVER = "left for the next run"
BATCH_FILES = 1000
# Copying waits on the disk, not on Python.
COPY_THREADS = 8


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str
    size: int
    signature: str
    changed_at: float


@dataclass
class Survey:
    changed: list[SourceFile]
    unchanged_count: int
    unreadable_folders: list[str]


def _source_file(path: str, status: os.stat_result) -> SourceFile:
    # Copying tools restore the time of modification; none can restore the time of the last change.
    signature = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
    return SourceFile(path, status.st_size, signature, status.st_ctime)


def _walk(root: Path, home: Path, unreadable: list[str]) -> Iterator[SourceFile]:
    if root.is_file():
        yield _source_file(str(root), root.stat())
        return
    seen, waiting = {str(home)}, [str(root)]
    while waiting:
        folder = waiting.pop()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            unreadable.append(path_text(folder))
            continue
        for entry in entries:
            try:
                if PASSED_OVER.fullmatch(entry.name):
                    continue
                if entry.is_dir():
                    waiting.append(entry.path)
                elif entry.is_file():
                    yield _source_file(entry.path, entry.stat())
            except OSError:
                continue  # a link in a loop, or a file deleted just now


def _resolved(root: Path) -> Path:
    """A link to a file keeps its own name, as it does inside a folder."""
    return root.parent.resolve() / root.name if root.is_file() else Path(os.path.realpath(root))


def survey(archive: Archive, folders: Sequence[Path], settle_seconds: float = 0) -> Survey:
    """Looks at sizes and times only. A file changed in the last `settle_seconds` may still be being written."""
    found, home = Survey([], 0, []), archive.home.resolve()
    changed: dict[str, SourceFile] = {}
    for root in map(_resolved, folders):
        if not root.exists() or not os.access(root, os.R_OK):
            raise DocMindError(f"{root} is missing or cannot be read. Is its drive mounted? Nothing was changed.")
        if root == home or root.is_relative_to(home / STORE_FOLDER):
            raise DocMindError(f"{root} holds the archive's own files: keep documents in a folder of their own.")
        known, latest = known_signatures(archive, root), time.time() - settle_seconds
        for file in _walk(root, home, found.unreadable_folders):
            if known.get(path_text(file.path)) == file.signature:
                found.unchanged_count += 1
            elif not (settle_seconds and file.changed_at > latest):
                changed[file.path] = file
    found.changed = list(changed.values())
    return found


def keep_bytes(archive: Archive, data: bytes, removed: Collection[str] = ()) -> str:
    """Copies the bytes into the archive, and returns their id."""
    document_id = hashlib.sha256(data).hexdigest()
    if document_id not in removed:
        archive.store.folder(document_id).keep_original(data)
    return document_id


def _refused(file: SourceFile, cause: str) -> Arrival:
    """Its bytes were never read, so its path stands in for them."""
    path = path_text(file.path)
    return Arrival(hashlib.sha256(path.encode()).hexdigest(), path, file.size, file.signature, refusal=cause)


def _copy(archive: Archive, removed: Collection[str], file: SourceFile) -> Arrival | None:
    try:
        check_file_size(file.size)
        data = Path(file.path).read_bytes()
        if _source_file(file.path, Path(file.path).stat()) != file:
            return None
    except FileNotFoundError:
        return None
    except UnreadableFileError as error:
        return _refused(file, str(error))
    except OSError as error:
        return _refused(file, f"The file cannot be read ({error.strerror}): check its permissions and its drive.")
    return Arrival(keep_bytes(archive, data, removed), path_text(file.path), file.size, file.signature)


def take_in(archive: Archive, files: Sequence[SourceFile], deadline: float) -> Counter[str]:
    """Files that are left when the deadline passes, or that changed while being read, wait for the next run."""
    outcomes: Counter[str] = Counter()
    copy = partial(_copy, archive, removed_ids(archive))
    with ThreadPoolExecutor(COPY_THREADS) as threads:
        for start in range(0, len(files), BATCH_FILES):
            if start and time.monotonic() > deadline:
                outcomes[LEFT_OVER] = len(files) - start
                break
            batch = files[start : start + BATCH_FILES]
            arrivals = [arrival for arrival in threads.map(copy, batch) if arrival]
            new, refused = len(register(archive, arrivals)), sum(bool(arrival.refusal) for arrival in arrivals)
            known = len(arrivals) - new - refused
            outcomes += Counter(new=new, known=known, refused=refused, changing=len(batch) - len(arrivals))
    return outcomes


def take_in_folders(
    archive: Archive,
    _llm: object,
    folders: Sequence[str] | None = None,
    settle_seconds: float | None = None,
    seconds: float | None = None,
) -> dict[str, int]:
    """What is not given comes from the settings."""
    settings, deadline = archive.settings, time.monotonic() + (seconds or math.inf)
    chosen = settings.folders if folders is None else [Path(folder) for folder in folders]
    found = survey(archive, chosen, settings.settle_seconds if settle_seconds is None else settle_seconds)
    counts = {"unchanged": found.unchanged_count, "unreadable folders": len(found.unreadable_folders)}
    return counts | take_in(archive, found.changed, deadline)

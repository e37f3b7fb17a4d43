"""Keeps the embeddings of a document's sentences in its folder, so that each is worked out once."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from docmind_assets.answering.ranking.weights import Vector
from resources.document_store import DocumentFolder
from resources.hub_models import EMBEDDING_MODEL, EMBEDDING_SIZE, SentenceEmbedder

_FILE = f"embeddings-{EMBEDDING_MODEL.rpartition('/')[2]}"
_ENTRY = np.dtype([("key", "<u8"), ("meaning", "<f2", EMBEDDING_SIZE)])


def kept_meanings(folder: DocumentFolder, embedder: SentenceEmbedder, texts: Sequence[str]) -> Vector:
    stored = folder.get(_FILE) or b""
    entries = np.frombuffer(stored, _ENTRY, count=len(stored) // _ENTRY.itemsize)
    known = dict(zip(entries["key"].tolist(), entries["meaning"], strict=True))
    keys = [int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest()) for text in texts]
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
        known |= zip(missing, embedder.embed(list(missing.values())).astype(np.float16), strict=True)
        folder.put(_FILE, np.array(list(known.items()), _ENTRY).tobytes())
    return np.array([known[key] for key in keys], dtype=np.float32)

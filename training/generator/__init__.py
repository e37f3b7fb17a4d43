"""Seeded, fictional paperwork with true labels, for training, tests and benchmarks."""

from training.generator.documents import GeneratedDocument, generate

__all__ = ["GeneratedDocument", "generate"]

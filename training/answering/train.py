"""Rebuilds the router, the clause classifier and the ranker: python -m training.answering.train CORPUS

The contracts are CUAD v1 by The Atticus Project (CC BY 4.0). Wordings, cues and samples are model-written.
"""

import argparse
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from docmind_assets.answering.ranking.clauses import ClauseClassifier
from docmind_assets.answering.ranking.topics import DATA_FOLDER
from docmind_assets.answering.ranking.weights import Vector
from resources.hub_models import load_embedder
from training.answering.clauses import ClauseTrainer
from training.answering.contracts import read_contracts
from training.answering.ranker import Classifiers, contract_examples, fit_ranker, sample_examples, sample_paths
from training.answering.router import fit_router

_FOLDS = 4


@cache
def _meaning(text: str) -> Vector:
    return load_embedder(None).embed([text])[0]


def _embed(texts: Sequence[str]) -> Vector:
    return np.array([_meaning(text) for text in texts])


def train(corpus: Path) -> None:
    embedder = load_embedder(None)
    router = fit_router(embedder)
    np.savez_compressed(DATA_FOLDER / "router.npz", **router.weights)

    contracts = list(read_contracts(corpus))
    trainer = ClauseTrainer(contracts)
    by_cues = trainer.fit_to_cues()
    clauses = trainer.fit_to_labels(by_cues, range(len(contracts)))
    np.savez_compressed(DATA_FOLDER / "clauses.npz", **clauses)

    random = np.random.default_rng(0)
    examples = []
    for fold in range(_FOLDS):
        by_labels = trainer.fit_to_labels(by_cues, [at for at in range(len(contracts)) if at % _FOLDS != fold])
        classifiers = Classifiers(*map(ClauseClassifier, (by_labels, by_cues, trainer.untrained)))
        for contract in contracts[fold::_FOLDS]:
            examples += contract_examples(contract, classifiers, router, _embed, random)
    for path in sample_paths():
        examples += sample_examples(path, ClauseClassifier(clauses), embedder, _embed)
    np.savez_compressed(DATA_FOLDER / "ranker.npz", **fit_ranker(examples))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    train(parser.parse_args().corpus)

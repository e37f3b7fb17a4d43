"""Rebuilds the router, the clause classifier and the ranker: python -m training.answering.train CORPUS

The contracts are CUAD v1 by The Atticus Project (CC BY 4.0). Wordings, cues, plain clauses and samples
are model-written.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import click
import numpy as np

from docmind_assets.answering.ranking.clauses import ClauseClassifier
from docmind_assets.answering.ranking.topics import DATA_FOLDER
from docmind_assets.answering.ranking.weights import Vector
from resources.hub_models import load_embedder
from training.answering.clauses import ClauseTrainer
from training.answering.contracts import read_contracts
from training.answering.examples import Classifiers, ExampleMaker, sample_paths
from training.answering.plain import PLAIN_FOLDS, fit_subjects, read_plain_clauses
from training.answering.ranker import fit_ranker
from training.answering.router import fit_router

_FOLDS = 3
_OFF_TOPIC_STEP = 40  # every so many contracts are also asked what no paperwork answers


@cache
def _meaning(text: str) -> Vector:
    return load_embedder(None).embed([text])[0]


def _embed(texts: Sequence[str]) -> Vector:
    return np.array([_meaning(text) for text in texts])


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(corpus: Path) -> None:
    router = fit_router(load_embedder(None))
    np.savez_compressed(DATA_FOLDER / "router.npz", **router.weights)

    contracts = list(read_contracts(corpus))
    trainer = ClauseTrainer(contracts, _embed)
    plain = read_plain_clauses()
    subjects = fit_subjects(plain, router, _embed)
    by_cues = trainer.fit_to_cues() | subjects
    clauses = trainer.fit_to_labels(by_cues, range(len(contracts)))
    np.savez_compressed(DATA_FOLDER / "clauses.npz", **clauses)

    maker = ExampleMaker(contracts, router, _embed)
    examples = list(maker.on_details(ClauseClassifier(clauses)))
    for fold in range(_FOLDS):
        by_labels = trainer.fit_to_labels(by_cues, [at for at in range(len(contracts)) if at % _FOLDS != fold])
        classifiers = Classifiers(*map(ClauseClassifier, (by_labels, by_cues, trainer.untrained | subjects)))
        for contract in contracts[fold::_FOLDS]:
            examples += maker.on_topics(contract, classifiers)
    for contract in contracts[::_OFF_TOPIC_STEP]:
        examples += maker.off_topic(contract.sections, ClauseClassifier(clauses))
    for path in sample_paths():
        examples += maker.on_sample(path, ClauseClassifier(clauses))
    for fold in range(PLAIN_FOLDS):
        unseen = clauses | fit_subjects([clause for clause in plain if clause.fold != fold], router, _embed)
        examples += maker.on_plain_clauses(
            [clause for clause in plain if clause.fold == fold], ClauseClassifier(unseen)
        )
    np.savez_compressed(DATA_FOLDER / "ranker.npz", **fit_ranker(examples))


if __name__ == "__main__":
    main()

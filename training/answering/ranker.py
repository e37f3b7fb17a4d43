"""Fits the ranker to the examples, and lays its trees out as one table."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from docmind_assets.answering.ranking.weights import Arrays
from training.answering.examples import Example
from training.answering.router import packed

_DEPTH = 6
# More of these never makes a sentence less likely to answer; the others may work either way.
_RISING = """topic topic_margin topic_ratio labelled_chance cued_chance cue topic_heading first_topic first_topic_cue
words words_margin bm25 bm25_ratio words_in_heading words_in_section rarest_found meaning meaning_margin topic_meaning
topic_meaning_margin clause_meaning clause_meaning_margin all_meaning all_meaning_margin heading_meaning
heading_topic_meaning subject subject_margin subject_share subject_share_margin subject_lead early_place"""


def fit_ranker(examples: Sequence[Example]) -> Arrays:
    names = list(examples[0].features)
    table = np.vstack([np.stack([one.features[name] for name in names], axis=1) for one in examples])
    model = HistGradientBoostingClassifier(
        max_iter=260,
        learning_rate=0.06,
        max_depth=_DEPTH,
        max_leaf_nodes=24,
        min_samples_leaf=60,
        l2_regularization=10,
        max_features=0.3,
        monotonic_cst=[int(name in _RISING.split()) for name in names],
        early_stopping=False,
        random_state=0,
    ).fit(
        table.astype(np.float32),
        np.concatenate([one.is_answer for one in examples]),
        sample_weight=np.concatenate([np.full(len(one.is_answer), one.weight) for one in examples]),
    )
    # scikit-learn offers no public view of these trees.
    nodes = _node_table(tree.nodes for (tree,) in model._predictors)
    return nodes | {"features": packed(names), "depth": np.array(_DEPTH), "baseline": model._baseline_prediction[0, 0]}


def _node_table(trees: Iterable[np.ndarray]) -> Arrays:
    trees = list(trees)
    sizes = [len(tree) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    nodes, root_of = np.concatenate(trees), np.repeat(roots, sizes)
    itself = np.arange(len(nodes))
    return {
        "roots": roots,
        "feature": nodes["feature_idx"],
        "threshold": nodes["num_threshold"],
        "value": nodes["value"].astype(np.float32),
        "left": np.where(nodes["is_leaf"], itself, root_of + nodes["left"]),
        "right": np.where(nodes["is_leaf"], itself, root_of + nodes["right"]),
    }

"""Decides whether a document answers a question at all. The bars were set on the tuning half of the questions."""

import numpy as np

from docmind_assets.answering.ranking.clauses import Schooling
from docmind_assets.answering.ranking.features import Columns

# Legalese is full of clauses that nearly answer, and plain drafting scores lower with models that learnt legalese.
# So the bar rises with the usual length of a document's sentences, in words.
_PLAIN_AND_LEGALESE = (28, 38)
_BAR_IF_PLAIN = 0.15
_BAR_IF_LEGALESE = 0.38
_BAR_IF_LEGALESE_AND_LABELLED = 0.54


def does_answer(features: Columns, best_chance: float) -> bool:
    density = float(np.interp(features["usual_length"][0], _PLAIN_AND_LEGALESE, (0, 1)))
    certainty, bar = best_chance, _BAR_IF_LEGALESE
    if features["first_topic_schooling"][0] == Schooling.LABELS:
        # The ranker is good at which sentence it is; the classifier knows better whether there is such a clause.
        say = density / 2
        certainty = best_chance ** (1 - say) * float(features["first_topic_best"][0]) ** say
        bar = _BAR_IF_LEGALESE_AND_LABELLED
    return bool(certainty >= _BAR_IF_PLAIN + density * (bar - _BAR_IF_PLAIN))

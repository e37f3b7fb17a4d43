"""Decides whether a document answers a question at all. The bars were set on questions kept for tuning."""

import numpy as np

from docmind_assets.answering.ranking.clauses import Schooling
from docmind_assets.answering.ranking.features import Columns
from docmind_assets.answering.ranking.weights import Vector

# Legalese is full of clauses that nearly answer, and plain drafting scores lower with models that learnt legalese.
# So the bar rises with the usual length of a document's sentences, in words.
_PLAIN_AND_LEGALESE = (28, 38)
_BAR_IF_PLAIN = 0.12
_BAR_IF_LEGALESE = 0.28
_BAR_IF_LEGALESE_AND_LABELLED = 0.52

_CLEAR_ROUTE = 0.5
_FAINT_TOPIC = 0.05
_NEARLY_ALL_WORDS = 0.75
_LEAST_SUBJECT = 0.1
_SUBJECT_TIE = 0.03
_VERY_CLEAR_ROUTE = 0.65
_NO_CUE = 0.1  # a heading alone gives less
_OTHER_SUBJECT_LEAD = 0.1
_MANY_WORDS = 0.4


def does_answer(features: Columns, chances: Vector) -> bool:
    best = {name: float(column[chances.argmax()]) for name, column in features.items()}
    is_labelled = best["first_topic_schooling"] == Schooling.LABELS
    if _is_silent_on_topic(best, most_words=0.9 if is_labelled else 0.5):
        return False
    density = float(np.interp(best["usual_length"], _PLAIN_AND_LEGALESE, (0, 1)))
    if not density and best["words"] >= _NEARLY_ALL_WORDS:
        return True
    if not density and _is_on_neighbouring_topic(best):
        return False
    certainty, bar = float(chances.max()), _BAR_IF_LEGALESE
    if is_labelled:
        # The ranker is good at which sentence it is; the classifier knows better whether there is such a clause.
        say = density / 2
        certainty, bar = certainty ** (1 - say) * best["first_topic_best"] ** say, _BAR_IF_LEGALESE_AND_LABELLED
    return certainty >= _BAR_IF_PLAIN + density * (bar - _BAR_IF_PLAIN)


def _is_silent_on_topic(best: dict[str, float], most_words: float) -> bool:
    """The topic is clear, and the document has neither its signs nor the question's words: a fee is no late fee."""
    return (
        best["route_strength"] >= _CLEAR_ROUTE
        and best["first_topic_best"] < _FAINT_TOPIC
        and best["words_absent"] > most_words
        and not _means_topic(best)
    )


def _is_on_neighbouring_topic(best: dict[str, float]) -> bool:
    """With few rivals, a cap on liability wins a question on insurance, though it is plainly about something else."""
    return (
        best["route_strength"] >= _VERY_CLEAR_ROUTE
        and best["first_topic"] < _NO_CUE
        and best["early_place"] < _NO_CUE  # some topics are known by standing first
        and best["subject_lead"] < -_OTHER_SUBJECT_LEAD
        and best["words_absent"] > _MANY_WORDS
    )


def _means_topic(best: dict[str, float]) -> bool:
    """In whatever words, the sentence is about the topic, and hardly more about any other."""
    return best["subject"] > _LEAST_SUBJECT and best["subject_lead"] > -_SUBJECT_TIE

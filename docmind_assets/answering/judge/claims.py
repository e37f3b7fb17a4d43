"""Judges one claim: by its wording if it is a quotation, else by rules and an entailment model together."""

import logging
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from docmind_assets.answering.judge import changes
from docmind_assets.answering.judge.fields import FieldSheet, Form
from docmind_assets.answering.judge.figures import find_figures
from docmind_assets.answering.judge.parties import swapped_party
from docmind_assets.answering.judge.passages import Passage, Window, closest_windows, combined_window
from docmind_assets.answering.judge.words import content_stems, is_content, split_words
from docmind_assets.errors import InvalidValueError
from docmind_assets.model.answers import JudgedClaim, Verdict
from docmind_assets.settings import Settings
from docmind_assets.text.sentences import sentence_spans

if TYPE_CHECKING:
    from resources.entailment import EntailmentModel

LONGEST_CLAIM = 5000  # characters

_RULES = (
    changes.changed_figure,
    changes.misplaced_figure,
    changes.changed_negation,
    changes.changed_force,
    changes.changed_term,
    swapped_party,
)
_REFERENCE = re.compile(r"\(See .{1,200}?, page \d+\)")
_WINDOWS_READ = 4
_LEAST_ENTAILMENT = 0.5
_LEAST_CONTRADICTION = 0.6
# Shares of a claim's words that a window must have: to be about the same thing, and to support it with no model.
_SAME_SUBJECT = 0.5
_SAME_STATEMENT = 0.7

logger = logging.getLogger(__name__)


def split_claims(response: str) -> list[str]:
    """Its sentences, without references such as "(See Fees, page 3)"."""
    text = " ".join(_REFERENCE.sub(" ", response).split())
    return [text[start:end] for start, end in sentence_spans(text) if split_words(text[start:end])]


class Judge:
    def __init__(self, settings: Settings) -> None:
        self._models_folder = settings.models_folder

    def check(self, claim: str, passages: Sequence[Passage | str], form: Form | None = None) -> JudgedClaim:
        """A claim of several sentences is as good as its worst one."""
        if len(claim) > LONGEST_CLAIM:
            raise InvalidValueError(f"The claim is longer than {LONGEST_CLAIM} characters. Check it in parts.")
        if not (sentences := split_claims(claim)):
            raise InvalidValueError("The claim is empty. Give a statement to check.")
        sources = [Passage(passage) if isinstance(passage, str) else passage for passage in passages]
        judged = [self._check_sentence(sentence, sources, form) for sentence in sentences]
        worst = min(judged, key=lambda one: ("contradicted", "unsupported", "supported").index(one.verdict))
        return worst.model_copy(update={"text": claim})

    def _check_sentence(self, claim: str, passages: Sequence[Passage], form: Form | None) -> JudgedClaim:
        windows = closest_windows(claim, passages, _WINDOWS_READ)
        for window in windows:
            if _plain(claim) in map(_plain, window.sentences):
                return _judged(claim, "supported", window.quoted(claim))
        return self._check_form(claim, windows, form) if form else self._check_text(claim, windows)

    def _check_form(self, claim: str, windows: Sequence[Window], form: Form) -> JudgedClaim:
        sheet = FieldSheet(claim, form)
        objection = sheet.mix_up()
        if objection is None:
            if self._read(claim, sheet.window).verdict == "supported":
                return _judged(claim, "supported", sheet.support())
            by_text = self._check_text(claim, windows)
            if by_text.verdict != "unsupported" or (objection := sheet.other_value()) is None:
                return by_text
        change, printed = objection
        return _judged(claim, change.verdict, printed, change.reason)

    def _check_text(self, claim: str, windows: Sequence[Window]) -> JudgedClaim:
        combined = combined_window(claim, windows)
        readings = []
        for window in [*windows, combined] if combined else windows:
            reading = self._read(claim, window)
            if reading.verdict == "supported":
                return reading
            readings.append(reading)
        # Only the closest window may object: any other would contradict by speaking of something else.
        if windows and _coverage(claim, windows[0].text) >= _SAME_SUBJECT:
            return readings[0]
        return _unsupported(claim)

    def _read(self, claim: str, window: Window) -> JudgedClaim:
        for rule in _RULES:
            if change := rule(claim, window):
                return _judged(claim, change.verdict, window.quoted(claim), change.reason)
        entailment, contradiction = self._infer(claim, window)
        if entailment >= _LEAST_ENTAILMENT:
            return _judged(claim, "supported", window.quoted(claim))
        if contradiction >= _LEAST_CONTRADICTION:
            return _judged(claim, "contradicted", window.quoted(claim), "The source says otherwise.")
        return _unsupported(claim)

    def _infer(self, claim: str, window: Window) -> tuple[float, float]:
        model = load_model(self._models_folder)
        if model is None:
            return float(_repeats(claim, window)), 0.0
        return model.infer(window.text, _in_source_spelling(claim, window.text))


@cache
def load_model(models_folder: Path | None) -> "EntailmentModel | None":
    from resources.entailment import load_entailment_model
    from resources.hub_models import ModelUnavailableError

    try:
        return load_entailment_model(models_folder)
    except ModelUnavailableError as error:
        logger.warning("%s Until then, only claims close to their source's wording are found supported.", error)
        return None


def _judged(claim: str, verdict: Verdict, quoted: Passage, reason: str | None = None) -> JudgedClaim:
    quote, document, page = quoted
    return JudgedClaim(text=claim, verdict=verdict, quote=quote, reason=reason, document=document, page=page)


def _unsupported(claim: str) -> JudgedClaim:
    return JudgedClaim(text=claim, verdict="unsupported", reason="Nothing in the source says this.")


def _plain(sentence: str) -> str:
    return " ".join(sentence.casefold().split()).rstrip(".")


def _coverage(claim: str, source: str) -> float:
    wanted = content_stems(claim)
    return len(wanted & content_stems(source)) / max(1, len(wanted))


def _repeats(claim: str, window: Window) -> bool:
    """Stands in for the model: the claim is made of the source's words, and negated only if the source is."""
    quote = window.quoted(claim).text
    names = {word.text for word in split_words(claim)[1:] if word.is_capitalised and is_content(word)}
    return (
        _coverage(claim, quote) >= _SAME_STATEMENT
        and content_stems(" ".join(names)) <= content_stems(window.text)
        and changes.is_negated(claim) == changes.is_negated(quote)
    )


def _in_source_spelling(claim: str, source: str) -> str:
    """The model cannot tell that two years are 24 months, or that 1428 Euro is 1.428,00 €."""
    stated = find_figures(source)
    for figure in reversed(find_figures(claim)):
        same = [other for other in stated if other.kind == figure.kind and other.readings & figure.readings]
        if same and figure.kind in ("date", "period", "money"):
            claim = claim[: figure.start] + source[same[0].start : same[0].end] + claim[figure.end :]
    return claim

"""Measures what a picture shows, whether or not it can be read."""

import cv2
import numpy as np

from resources.ocr.engine import Ink
from resources.ocr.networks import Grey
from resources.ocr.strips import Strip, cut_out

_CLEAR_PRINT, _CLEAR_BLOT, _SMUDGE = 0.3, 0.12, 0.04  # how much darker than the paper
_BLOT_PIXELS, _EDGE_PIXELS = 100_000, 400_000
_SURROUNDINGS = np.ones((15, 15), np.uint8)


def measure_ink(picture: Grey, strips: list[Strip]) -> Ink:
    height, width = picture.shape
    middle = picture[height // 8 : height - height // 8, width // 8 : width - width // 8]  # edges have shadows
    small, finer = _resized(middle, _BLOT_PIXELS), _resized(middle, _EDGE_PIXELS).astype(np.int16)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, _SURROUNDINGS)
    depths = (paper - small) / np.maximum(paper, 1)
    blots = depths[depths > _CLEAR_BLOT]
    darkest, brightest = np.percentile(finer, (0.2, 90))
    steepest = np.percentile(abs(np.diff(finer, axis=0)), 99.8)
    return Ink(
        print_length=round(sum(strip.length / strip.height for strip in strips if _is_clear(picture, strip)), 1),
        share=round(blots.size / depths.size, 4),
        depth=round(float(blots.mean()), 2) if blots.size else 0,
        smudges=round(float(np.mean(depths > _SMUDGE)), 4),
        sharpness=round(float(steepest / max(brightest - darkest, 1)), 2),
        brightness=round(float(brightest) / 255, 2),
    )


def _resized(picture: Grey, pixels: int) -> Grey:
    scale = (pixels / picture.size) ** 0.5
    size = (max(round(picture.shape[1] * scale), 2), max(round(picture.shape[0] * scale), 2))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _is_clear(picture: Grey, strip: Strip) -> bool:
    ink, paper = np.percentile(cut_out(picture, strip, 0.5), (3, 90))
    return bool(ink < (1 - _CLEAR_PRINT) * paper)

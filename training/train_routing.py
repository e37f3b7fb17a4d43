"""Fits the routing weights. The phrases come from the cue lists; documents only weight whole lists.

Run `python -m training.train_routing CORPUS`.
"""

import numpy as np
from numpy.typing import NDArray

from docmind_assets.model.registry import REGISTRY

TYPES = list(REGISTRY)
# What a person would expect before seeing any document. Fitting pulls the weights away only as far as the data insist.
OWN_TYPE_PRIOR = {"title": 4.0, "strong": 2.2, "weak": 1.0}
SHAPE_PRIOR = {
    "always": {"generic_letter": 1.5},
    "narrow": {"receipt": 2.5},
    "no_amounts": {"generic_letter": 1.5, "contract": 1.0, "invoice": -1.0, "receipt": -1.0, "utility_bill": -1.0},
    "amounts": {"generic_letter": -2.0, "contract": -1.0},
    "prose": {"contract": 1.0, "generic_letter": 1.0, "receipt": -1.0},
    "length": {"generic_letter": -1.0, "receipt": -1.0},
    "time_of_day": {"receipt": 1.5},
}
FEATURES = [f"{name}.{grade}" for name in TYPES for grade in OWN_TYPE_PRIOR] + [f"shape.{name}" for name in SHAPE_PRIOR]


def prior_weights() -> NDArray[np.float64]:
    own = [[weight * (name == other) for other in TYPES] for name in TYPES for weight in OWN_TYPE_PRIOR.values()]
    return np.array(own + [[prior.get(name, 0) for name in TYPES] for prior in SHAPE_PRIOR.values()])

"""Every rating model, in the order that tables list them."""

from transforms.models import mle
from transforms.models.interface import Model

_MODELS = [
    mle.MODEL,
]
MODELS: dict[str, Model] = {model.name: model for model in _MODELS}

"""Reads the JSON Lines that `ask --batch` and `check --batch` take."""

from io import StringIO
from typing import IO, TypeVar

from pydantic import BaseModel, ValidationError

from docmind_assets.decoding import text_of
from docmind_assets.errors import InvalidValueError


class BatchQuestion(BaseModel):
    id: str | int | None = None
    question: str
    document: str | None = None


class BatchClaim(BaseModel):
    id: str | int | None = None
    claim: str
    context: list[str] | str | None = None
    document: str | None = None


Line = TypeVar("Line", bound=BaseModel)


def read_batch(file: IO[bytes], shape: type[Line]) -> list[Line]:
    """Reads it all first, so that a bad line stops the batch before any work is done."""
    batch = []
    for number, line in enumerate(StringIO(text_of(file.read()), newline=None), 1):
        try:
            if line.strip():
                batch.append(shape.model_validate_json(line))
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
            raise InvalidValueError(
                f"{file.name}, line {number}: {cause}. Each line is a JSON object with {', '.join(shape.model_fields)}."
            ) from None
    return batch

"""Replies as pydantic models: the strict JSON schema to send, and the validation of what comes back."""

from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError


class StrictReply(BaseModel):
    """Give no field a default: strict mode wants each one required, and nullable where it may be unknown."""

    model_config = ConfigDict(extra="forbid", strict=True)


Shape = TypeVar("Shape", bound=StrictReply)


@cache
def strict_schema(shape: type[StrictReply]) -> dict[str, Any]:
    """The shape's JSON schema with references written out, which not every server follows."""
    schema = shape.model_json_schema()
    return _inline(schema, schema.pop("$defs", {}))


def _inline(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in node:
        return _inline(definitions[node["$ref"].rpartition("/")[2]], definitions)
    inlined = {key: value for key, value in node.items() if key != "title"}
    if "const" in node:  # how pydantic writes a choice of one, which Gemini does not take
        inlined["enum"] = [inlined.pop("const")]
    if "properties" in node:
        inlined.pop("description", None)  # the class's docstring is not written for the model
        inlined["properties"] = {name: _inline(child, definitions) for name, child in node["properties"].items()}
    if "items" in node:
        inlined["items"] = _inline(node["items"], definitions)
    if "anyOf" in node:
        inlined["anyOf"] = [_inline(child, definitions) for child in node["anyOf"]]
    return inlined


def parse_reply(text: str, shape: type[Shape]) -> Shape | None:
    """The reply if it fits the shape. The last resort, for JSON wrapped in prose, is to cut from brace to brace."""
    for attempt in (text, text[text.find("{") : text.rfind("}") + 1]):
        try:
            return shape.model_validate_json(attempt)
        except ValidationError:
            continue
    return None

"""Stands in for the Pydantic models that a project's build generates. Package models says what they hold."""

from __future__ import annotations

import contextlib
import datetime
import functools
import json
import re
import types
import warnings
from collections.abc import Iterator, Mapping, MutableSequence
from typing import Any, ClassVar

import pydantic

Shape = dict[str, Any]
OPEN: Shape = {"open": True}
# Upbound's layout has the models inside the function's package, and Crossplane's has them beside it.
ROOTS = ("function.model", "models")


class Fields(dict[str, Any]):
    """An object with no known schema. The real model has either a class or a dict there, so this is both."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.get(field_of(name, self))

    def __setattr__(self, name: str, value: Any) -> None:
        self[field_of(name, self)] = value

    def model_dump(self, **options: Any) -> Any:
        return Model.model_validate(self).model_dump(**options)


class Model(pydantic.BaseModel):
    """Takes any field, and has None for one that is not set."""

    model_config = pydantic.ConfigDict(extra="allow", protected_namespaces=())
    model_shape: ClassVar[Shape] = OPEN

    @pydantic.model_validator(mode="before")
    @classmethod
    def model_convert(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        fields = cls.model_shape.get("fields", {})
        named = {field_of(name, fields): value for name, value in given.items()}
        return {
            name: convert(value, fields.get(name))
            for name, value in named.items()
            if name in fields or value is not None and cls.model_shape.get("open")
        }

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        values = {**vars(self), **(self.model_extra or {})}
        return values.get(field_of(name, values))

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(field_of(name, self.model_shape.get("fields", {})), value)


def field_of(attribute: str, fields: Mapping[str, Any]) -> str:
    """Undoes how the generator renames a field such as "from" or "cert-manager"."""
    if attribute in fields or "_" not in attribute:
        return attribute
    if attribute.endswith("_"):
        return attribute[:-1]
    return next((name for name in fields if re.sub(r"\W", "_", name) == attribute), attribute)


def convert(value: Any, shape: Shape | None) -> Any:
    shape = shape or {}
    if isinstance(value, Model):
        drop_unknown(value, shape)
        return value
    if isinstance(value, Mapping) and shape.get("fields"):
        return class_of(json.dumps(shape)).model_validate(dict(value))
    if isinstance(value, Mapping):
        mapping = dict if shape else Fields
        return mapping({key: convert(item, shape.get("values")) for key, item in value.items()})
    if isinstance(value, MutableSequence):
        return [convert(item, shape.get("items")) for item in value]
    if isinstance(value, float) and value.is_integer() and shape.get("type") != "number":
        return int(value)
    if isinstance(value, str) and shape.get("format") == "date-time":
        with contextlib.suppress(ValueError):
            return datetime.datetime.fromisoformat(value)
    return value


def drop_unknown(model: Model, shape: Shape) -> None:
    """A real model ignores a keyword that it does not know. A stand-in may learn which those are only here."""
    fields = shape.get("fields", {})
    extra = model.model_extra or {}
    for name in list(extra):
        if name in fields:
            extra[name] = convert(extra[name], fields[name])
        elif fields and not shape.get("open"):
            del extra[name]


@functools.cache
def class_of(encoded: str, name: str = "Model") -> type[Model]:
    shape = json.loads(encoded)
    declared: dict[str, Any] = {
        field: (Any, pydantic.Field(default_factory=functools.partial(convert, (inner or {}).get("default"), inner)))
        for field, inner in shape.get("fields", {}).items()
        if not field.startswith(("_", "model_"))
    }
    # Pydantic warns of a field that is named like one of its methods.
    with warnings.catch_warnings(action="ignore"):
        made: type[Model] = pydantic.create_model(name, __base__=Model, **declared)
    made.model_shape = shape
    return made


def nested(shape: Shape | None) -> Iterator[tuple[str, Shape]]:
    """Yields the objects in a shape, each with the names that the generator may give to its class."""
    for field, inner in (shape or {}).get("fields", {}).items():
        item = inner and (inner.get("items") or inner.get("values") or inner)
        if item and item.get("fields"):
            name = re.sub(r"\W|_", "", field).lower()
            yield from ((spelling, item) for spelling in (name, name + "item", name.removesuffix("s")))
            yield from nested(item)


def class_named(kinds: dict[str, Any], name: str) -> type[Model]:
    if name.startswith("_"):
        raise AttributeError(name)
    if name in kinds:
        return class_of(json.dumps(kinds[name]), name)
    shapes = [pair for kind in kinds.values() for pair in nested(kind)]
    # Kubernetes names its classes itself, and one may have the name of an unrelated field.
    fitting = {json.dumps(shape) for spelling, shape in shapes if spelling == name.lower() and len(kinds) == 1}
    return class_of(fitting.pop()) if len(fitting) == 1 else class_of(json.dumps(OPEN), name)


def modules(models: dict[str, dict[str, Any]]) -> dict[str, types.ModuleType]:
    """Returns the modules of models and the packages above them, by their names."""
    made: dict[str, types.ModuleType] = {}

    def module(name: str) -> types.ModuleType:
        if name not in made:
            made[name] = types.ModuleType(name)
            made[name].__path__ = []
            if name not in ROOTS:
                package, _, last = name.rpartition(".")
                setattr(module(package), last, made[name])
        return made[name]

    for root in ROOTS:
        for name, kinds in models.items():
            vars(module(f"{root}.{name}"))["__getattr__"] = functools.cache(functools.partial(class_named, kinds))
    return made

"""A group of settings, and the field types that several groups use."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.fields import FieldInfo


class SettingsError(Exception):
    """A setting is unknown or has a bad value."""


@dataclass(frozen=True)
class Flag:
    """Goes in a field's `Annotated`, to give its flag a short form or a placeholder in `--help`."""

    short: str | None = None
    metavar: str | None = None


def _split(value: object) -> object:
    if isinstance(value, str):
        return [item for part in value.split(",") if (item := part.strip())]
    return value


Commas = Annotated[tuple[str, ...], BeforeValidator(_split)]
"""A list: comma-separated in a flag or a variable, and either that or an array in the file."""

Port = Annotated[int, Field(ge=0, le=65535)]
# The upper bounds only keep a date from overflowing.
Seconds = Annotated[float, Field(gt=0, le=1e9)]
Days = Annotated[float, Field(ge=0, le=36500)]


class Settings(BaseModel):
    """A group of settings. A field whose type is another group nests that group in this one.

    Users see no nesting: each setting has one flat name, which sets it in every group that has it.
    """

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, validate_default=True)

    @classmethod
    def of(cls, **values: object) -> Self:
        """Build the group from flat names. Names that are not its settings are ignored."""
        return cls.model_validate(cls._nest(values))

    @classmethod
    def flat_fields(cls) -> dict[str, FieldInfo]:
        """Every setting of this group and of its nested groups, by its flat name."""
        fields: dict[str, FieldInfo] = {}
        for name, field in cls.model_fields.items():
            group = _group_of(field)
            fields |= group.flat_fields() if group else {name: field}
        return fields

    @classmethod
    def setting_at(cls, path: tuple[int | str, ...]) -> str | None:
        """The flat name at a validation error's path. None if the path leads to a whole group."""
        if not path:
            return None
        group = _group_of(cls.model_fields[str(path[0])])
        return group.setting_at(path[1:]) if group else str(path[0])

    def replace(self, **values: object) -> Self:
        """A copy with some settings changed, by their flat names. The values are not validated."""
        update = {
            name: value.replace(**values)
            if isinstance(value, Settings)
            else values.get(name, value)
            for name, value in self
        }
        return self.model_copy(update=update)

    @classmethod
    def _nest(cls, values: dict[str, object]) -> dict[str, Any]:
        return {
            name: group._nest(values) if group else values[name]
            for name, field in cls.model_fields.items()
            if (group := _group_of(field)) or name in values
        }


def _group_of(field: FieldInfo) -> type[Settings] | None:
    kind = field.annotation
    return kind if isinstance(kind, type) and issubclass(kind, Settings) else None

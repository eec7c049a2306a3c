"""Our own records, as a person may have edited them in a file."""

from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect

from houserule import limits
from houserule.formats.prose import without_controls
from houserule.refusal import Refusal
from houserule.words import (
    choose,
    key_word,
    quoted,
    read_flag,
    read_name,
    read_number,
    read_whole,
    unknown,
    word,
)

T = TypeVar("T")


def convert(value: object, shape: type[T], where: str = "") -> T:
    """Like `msgspec.convert`, but letter case doesn't matter and a mistake is a sentence about its key."""
    tidied = _tidy(value, inspect.type_info(shape), where)
    try:
        return msgspec.convert(tidied, shape)
    except msgspec.ValidationError as error:
        raise Refusal(f"{where or 'it'} cannot be read: {error}.")


def keyed(table: dict[str, Any], where: str = "") -> dict[str, Any]:
    tidied = {key_word(key): value for key, value in table.items()}
    if len(tidied) < len(table):
        raise Refusal(f"{where or 'it'} gives one key twice, in different spellings.")
    return tidied


def _tidy(value: object, shape: inspect.Type, where: str) -> object:
    match shape:
        case inspect.UnionType(types=options):
            return None if value is None else _tidy(value, _option(value, options, where), where)
        case inspect.StructType() if isinstance(value, dict):
            return _record(keyed(value, where), shape, where)
        case inspect.DictType(key_type=keys, value_type=values) if isinstance(value, dict):
            table = {
                _tidy(key, keys, where): _tidy(each, values, _at(where, key)) for key, each in value.items()
            }
            if len(table) < len(value):
                raise Refusal(f"{where} gives one key twice, in different spellings.")
            return table
        case inspect.VarTupleType(item_type=kind) | inspect.ListType(item_type=kind):
            entries = value if isinstance(value, list) else [value]
            return [_tidy(entry, kind, f"{where}[{place}]") for place, entry in enumerate(entries, 1)]
        case inspect.StructType() | inspect.DictType():
            raise Refusal(f"{where} must be a table of keys, not {quoted(str(value))}.")
        case inspect.LiteralType(values=words):
            return choose(where, str(value), map(str, words))
        case inspect.BoolType():
            return read_flag(where, str(value))
        case inspect.IntType():
            return read_whole(where, str(value), -limits.STORED_NUMBER, limits.STORED_NUMBER)
        case inspect.FloatType():
            written = f"{value:.9f}" if isinstance(value, float) else str(value)
            return read_number(where, written, -limits.STORED_NUMBER, limits.STORED_NUMBER)
        case inspect.StrType():
            if isinstance(value, dict | list | bool) or value is None:
                raise Refusal(f"{where} must be text in quotes, not {quoted(str(value))}.")
            return without_controls(str(value))
    return value


def _at(where: str, key: str) -> str:
    return f"{where}.{key}" if where else key


def _option(value: object, options: tuple[inspect.Type, ...], where: str) -> inspect.Type:
    """The member of a union that a value is meant as."""
    records = {str(option.tag): option for option in options if isinstance(option, inspect.StructType)}
    if len(records) > 1 and isinstance(value, dict):
        field = str(next(iter(records.values())).tag_field)
        return records[choose(_at(where, field), str(keyed(value, where).get(field, "")), records)]
    natural = {bool: inspect.BoolType, int: inspect.IntType, float: inspect.FloatType, str: inspect.StrType}
    possible = [option for option in options if not isinstance(option, inspect.NoneType)]
    return next((option for option in possible if type(option) is natural.get(type(value))), possible[-1])


def _record(table: dict[str, Any], shape: inspect.StructType, where: str) -> dict[str, object]:
    fields = {field.encode_name: field for field in shape.fields}
    record: dict[str, object] = {shape.tag_field: shape.tag} if shape.tag_field else {}
    for key, value in table.items():
        if key in fields:
            record[key] = _tidy(value, fields[key].type, _at(where, key))
        elif key != shape.tag_field or word(str(value)) != shape.tag:
            raise unknown("key", _at(where, key), (_at(where, known) for known in fields))
    for key, field in fields.items():
        if field.required and key not in record:
            raise Refusal(f"{_at(where, key)} is missing.")
    if isinstance(name := record.get("name"), str):
        record["name"] = read_name(name)
    return record


def changed_fields(record: Struct) -> Iterator[tuple[str, object]]:
    """The keys and values that differ from their defaults."""
    for field in msgspec.structs.fields(record):
        value = getattr(record, field.name)
        default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
        if value != default:
            yield field.encode_name, value


def check_format(version: object, known: int) -> None:
    if read_whole("format", str(version), 1) > known:
        raise Refusal(f"it has format {version}, and this Houserule reads up to {known}; upgrade it.")

"""Turns the JSON that the command prints back into the protocol's messages."""

from collections.abc import Mapping
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from evidex.v1 import observation_pb2, report_pb2

_VALUE_FIELDS = {bool: "bool_value", int: "number_value", float: "number_value", str: "string_value"}
# The command prints the members of a report's body at the top. Each of these is in one kind of body only.
_BODIES = {"scores": "graded", "by_perturbation": "preservation", "by_family": "admission"}


def report_message(printed: Mapping[str, Any]) -> report_pb2.Report:
    """Returns the report that `evidex report --json` printed."""
    body = next((body for member, body in _BODIES.items() if member in printed), "not_scored")
    message = report_pb2.Report()
    return json_format.ParseDict(_message(message.DESCRIPTOR, {**printed, body: printed}), message)


def _message(schema: Descriptor, printed: Any) -> Any:
    """Returns a message in ProtoJSON. The command differs from that in enums and scalar values, and adds members."""
    if schema is observation_pb2.Value.DESCRIPTOR:
        return {_VALUE_FIELDS[type(printed)]: printed}
    return {f.name: _field(f, printed[f.name]) for f in schema.fields if printed.get(f.name) is not None}


def _field(field: FieldDescriptor, printed: Any) -> Any:
    if field.message_type and field.message_type.GetOptions().map_entry:
        return {key: _field(field.message_type.fields_by_name["value"], item) for key, item in printed.items()}
    if isinstance(printed, list):
        return [_field(field, item) for item in printed]
    if field.enum_type:
        prefix = field.enum_type.values[0].name.removesuffix("UNSPECIFIED")
        known = field.enum_type.values_by_name.get(prefix + printed.upper())
        return known.number if known else 0
    if field.message_type and field.message_type.file.package != "google.protobuf":
        return _message(field.message_type, printed)
    return printed

"""An interpreter for the data file of docs/protocol/text-rule.md."""

from .rule import Rule

__all__ = ["Rule"]

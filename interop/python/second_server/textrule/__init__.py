"""The text rule of docs/protocol/text-rule.md, with a module for its tokens, its reading and its comparing."""

from .rule import Rule

__all__ = ["Rule"]

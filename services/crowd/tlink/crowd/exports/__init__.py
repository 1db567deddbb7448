"""Readers of the files that crowdsourcing platforms export, and of plain tables."""

from tlink.crowd.exports.export import Export, open_export

__all__ = ["Export", "open_export"]

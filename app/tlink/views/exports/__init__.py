"""A chronology, or any of its entries, as a file to hand on."""

from tlink.views.exports.formats import EXPORTS, ExportFormat, export, omissions

__all__ = ["EXPORTS", "ExportFormat", "export", "omissions"]

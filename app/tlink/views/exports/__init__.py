"""A chronology, or any of its entries, as a file to hand on."""

from tlink.views.exports.formats import EXPORTS, Export, export, omissions

__all__ = ["EXPORTS", "Export", "export", "omissions"]

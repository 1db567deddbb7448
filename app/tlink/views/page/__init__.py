"""The timeline as one self-contained web page. Its front end is in reports/templates/timeline."""

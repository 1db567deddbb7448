"""From words at places on a page, as a PDF or OCR gives them, to a text in reading order."""

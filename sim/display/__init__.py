"""Shows a result's blocks in a terminal, a notebook, a page or a workbook. It knows no hockey."""

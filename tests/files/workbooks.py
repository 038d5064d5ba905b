"""Workbooks as other programs save them."""

import io
import zipfile

import openpyxl


def workbook(path, rows=(("Roy",),), change=lambda xml: xml, number_format="General"):
    """`change` is given the text of each of the workbook's parts."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.active["A1"].number_format = number_format
    book.save(content := io.BytesIO())
    with zipfile.ZipFile(content) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()))
    return path


def with_rows(path, rows, worked_out=True):
    """A workbook whose sheet has this XML. One that is not worked out asks for that to be done on opening."""

    def change(xml):
        xml = xml.replace('fullCalcOnLoad="1"', "") if worked_out else xml
        before, _, rest = xml.partition("<sheetData>")
        return f"{before}<sheetData>{rows}{rest[rest.index('</sheetData>') :]}" if rest else xml

    return workbook(path, change=change)

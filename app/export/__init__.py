"""The data set for publication, as a zip and as a workbook."""

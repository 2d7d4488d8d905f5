"""A PDF says only where each letter is drawn. These steps find the paper in that:

1. `extraction` has PDFium give each page's words, `signs` repairs them, and `pieces` joins them.
2. `furniture` takes away running heads, page numbers and line numbers.
3. `columns` puts the pieces into lines, in the order of reading.
4. `grids` finds the tables among the lines, and `paragraphs` groups the rest.
5. `roles` tells headings, captions and text apart, and joins what a page or a column broke.
6. `paper` finds the title and the DOI, and leaves the abstract and the sections to `outline`.
"""

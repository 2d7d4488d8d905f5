"""The whole paper: read from a file, fetched from the services, stored and shown.

`reading.read_paper` needs no database. `supplied.store_paper_file` stores what it reads,
`storing.full_texts_of` finds it again, and `addresses.passage_url` leads to its page.
"""

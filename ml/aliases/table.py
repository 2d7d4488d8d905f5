"""Where each released module and name is now.

"old.module": "new.module"            A module or a whole package moved. If the old one still
                                      exists, the names that it lacks are taken from the new one.
"old.module:name": "new.module:name"  One name moved or was renamed. It wins over a module's row.

A row may lead to another row. A name that the product no longer uses leads to `factcheck_retired`.
"""

MOVED: dict[str, str] = {
    # annotations
    # corpus
    # factcheck_site
    # jobs
    # ml
    # verification
}

#!/usr/bin/env python
from factcheck_site.cli import main

if __name__ == "__main__":
    main()

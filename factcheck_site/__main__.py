from factcheck_site.cli import main

main()

"""`python -m studio` is `sfstudio`."""

from studio.cli.main import main

main()

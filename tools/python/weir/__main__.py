"""`python -m weir` is the command."""

from _weir_command import main

main()

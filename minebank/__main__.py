from minebank.cli import main

main()

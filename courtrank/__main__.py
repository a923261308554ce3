from courtrank.cli.main import main

main()

from checkweb.cli.main import main

main()

from hatter_tui.cli.main import main

main()

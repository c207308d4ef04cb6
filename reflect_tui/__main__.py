from reflect_tui.cli.main import main

main()

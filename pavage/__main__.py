from pavage.cli import main

main()

from claudette.commands import main

main()

from chalkstep.cli import main

main()

from semrel.cli import run

run()

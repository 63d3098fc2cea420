import gc


def run() -> None:
    gc.disable()  # importing makes no garbage
    from migrator.cli import run_as_program

    run_as_program()


if __name__ == "__main__":
    run()

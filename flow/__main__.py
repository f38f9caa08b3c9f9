"""The entry point."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"]:  # runs before each tool call, so it cannot wait for click
        from flow.hooks.main import answer

        sys.exit(answer(sys.argv[2:]))

    import signal

    from flow.cli.main import run

    for number in (signal.SIGTERM, signal.SIGHUP):  # end as cleanly as on Ctrl-C
        if signal.getsignal(number) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(number, signal.default_int_handler)
    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()

"""The commands serve and completion."""

import click

import semrel
from semrel.cli import parameters as shared
from semrel.errors import Error, needs_extra


@click.command()
@click.argument("named", nargs=-1, metavar="[SOURCE]...")
@click.option("--source", "-s", "sources", multiple=True, help="The same as naming it. Repeatable.")
@click.option(
    "--measure",
    "-m",
    "measures",
    multiple=True,
    shell_complete=shared.measure_names,
    help="Also serve this measure with options: lin:ic=semcor.",
)
@click.option("--host", default="127.0.0.1", help="The address to listen on. There is no login.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 takes any free one.")
def serve(named: tuple[str, ...], sources: tuple[str, ...], measures: tuple[str, ...], host: str, port: int) -> None:
    """Explore sources in the browser, and serve their scores as JSON.

    Example: semrel serve wordnet wiki.kb
    """
    import gc
    import socket
    import threading

    from semrel.core.progress import notice

    with needs_extra("serve", "serve"):
        import uvicorn

        from semrel.server.app import create_app, is_loopback

    app = create_app([semrel.load(name) for name in named + sources or ["wordnet"]], measures, host)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Error(
            f"cannot listen on {host}, port {port} ({error.strerror}): choose another --port or --host"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    notice(
        f"Serving at {address}{'' if is_loopback(host) else ', to anyone who can reach this machine'}. Ctrl+C stops."
    )
    threading.Thread(target=app.state.service.warm_up, daemon=True).start()
    gc.set_threshold(10_000)  # this process lasts, so its cycles must go
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and measures.

    Example: eval "$(semrel completion bash)"
    """
    from click.shell_completion import shell_complete

    shell_complete(context.find_root().command, {}, "semrel", "_SEMREL_COMPLETE", f"{shell}_source")


COMMANDS = (serve, completion)

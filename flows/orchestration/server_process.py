"""A Prefect server on loopback that stops when its standard input closes.

The parent holds the other end, so however it dies, no server is left behind.
"""

import gc
import os
import sys
import threading

STOP_SECONDS = 5


def main(port: int, is_temporary: bool) -> None:
    gc.set_threshold(100_000)  # starting makes many objects and little garbage

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        if server is not None and server.started:
            server.should_exit = True
            threading.Event().wait(STOP_SECONDS)
        os._exit(0)

    server = None
    threading.Thread(target=watch, daemon=True).start()

    import uvicorn
    from prefect.server.api.collections import KNOWN_VIEWS
    from prefect.server.api.server import create_app

    # Parts of the UI make the server fetch lists from GitHub. With no address, it uses its own.
    KNOWN_VIEWS.update(dict.fromkeys(KNOWN_VIEWS, ""))
    app = create_app(ephemeral=is_temporary, final=True)
    server = uvicorn.Server(uvicorn.Config(app, "127.0.0.1", port, log_level="warning"))
    server.run()
    os._exit(0)  # tearing down the interpreter would keep the parent waiting


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2] == "temporary")

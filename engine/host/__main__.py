"""The host process. Its parent sends a package's bytes, and gets back an invite and, at the end, a report."""

import hashlib

from engine.errors import StudioError
from engine.processes import Parent


def main() -> None:
    parent = Parent()
    from engine.host.server import Server
    from engine.movement.controller import load_kernels
    from engine.package.codec import decode_level

    load_kernels()
    if (package := parent.inbox.get()) is None:
        return
    try:
        server = Server(decode_level(package), hashlib.sha256(package).hexdigest())
        parent.send({"invite": tuple(server.invite)})
        while not (parent.gone.is_set() or server.deserted):
            server.serve()
        parent.send({"report": server.close()})
    except StudioError as error:
        parent.send({"error": str(error)})


if __name__ == "__main__":
    main()

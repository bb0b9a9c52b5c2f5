"""Starting the service, which needs a token on any address that other machines can reach."""

import gc
import socket
from importlib.util import find_spec
from pathlib import Path

from pdbench.deploy.service import limits
from pdbench.errors import InputError
from pdbench.runtime.messages import NOTICE, say

MOST_JOBS = 4
_NEW_TOKEN = 'Set PDBENCH_TOKEN to a secret: python -c "import secrets; print(secrets.token_urlsafe())"'


def serve(
    path: Path, host: str, port: int, token: str | None, certificate: Path | None, jobs: int | None
) -> None:
    """Serve the model until the process is stopped."""
    if not all(map(find_spec, ("fastapi", "uvicorn"))):
        raise InputError('serving needs pdbench\'s serve extra: pip install ".[serve]" in the checkout.')
    import uvicorn
    from joblib import cpu_count

    from pdbench.audio.decoding import require_extra
    from pdbench.audio.extraction import Extraction
    from pdbench.deploy.model import load_model
    from pdbench.deploy.service.app import create_app
    from pdbench.deploy.service.gate import is_loopback

    token = (token or "").strip() or None
    if token is None and not is_loopback(host):
        raise InputError(f"other machines could reach {host!r}, so it needs a token. {_NEW_TOKEN}")
    if token and (len(token) < limits.SHORTEST_TOKEN or not (token.isascii() and token.isprintable())):
        raise InputError(f"a token has at least {limits.SHORTEST_TOKEN} characters, all ASCII. {_NEW_TOKEN}")
    model = load_model(path)
    if "audio" in model.card.takes:
        try:
            require_extra()
            Extraction.of(model.card.require_audio())  # it downloads an encoder that is not on disk
        except InputError as error:
            if "table" not in model.card.takes:
                raise
            say(f"Only tables will be scored: {error}")
    config = uvicorn.Config(
        create_app(model, token, jobs or min(cpu_count(), MOST_JOBS)),
        ssl_certfile=certificate,
        log_level="error",
        access_log=False,
        server_header=False,
        ws="none",
        lifespan="on",
        timeout_graceful_shutdown=5,
    )
    try:
        config.load()
    except OSError as error:
        raise InputError(
            f"{certificate}: it is no PEM file with a certificate and its key ({error})."
        ) from None
    with _listening(host, port) as listener:
        name = f"[{host}]" if ":" in host else host
        scheme = "https" if certificate else "http"
        say(f"Serving {model.card.entry} at {scheme}://{name}:{listener.getsockname()[1]}/")
        if not (certificate or is_loopback(host)):
            say(
                "This is plain HTTP: put HTTPS in front, or use --certificate. A phone records only over HTTPS."
            )
        say(f"{NOTICE} Press Ctrl-C to stop.")
        gc.freeze()  # a full collection through TensorFlow's objects would hold up every request
        uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        raise InputError(
            f"cannot listen on {host}, port {port} ({error}). Choose another --host or --port."
        ) from None
    # Connections inherit this. Without it, each answer's body waits for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

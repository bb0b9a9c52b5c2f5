"""The page for phones: static files, which ask the service for all that they show."""

from importlib.resources import files

from fastapi import FastAPI, Request, Response

_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "png": "image/png",
    "webmanifest": "application/manifest+json",
}


def mount(app: FastAPI) -> set[str]:
    """Serve the files, and give their paths."""
    served = {
        "/" + file.name.removesuffix("index.html"): (file.read_bytes(), media_type)
        for file in files(__name__).iterdir()
        if (media_type := _TYPES.get(file.name.rpartition(".")[2]))
    }

    async def send(request: Request) -> Response:
        content, media_type = served[request.scope["path"]]
        return Response(content, media_type=media_type)

    for path in served:
        app.add_route(path, send, include_in_schema=False)
    return set(served)

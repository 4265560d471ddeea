"""The routes, and what guards them."""

import ipaddress
import json
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Annotated, Any
from urllib.parse import parse_qsl

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from pydantic import ValidationError
from pydantic_core import to_json
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.routing import Route

from semrel.core.kernels import cores
from semrel.errors import Error, SourceError
from semrel.server import messages
from semrel.server.service import Service
from semrel.source import Source
from semrel.version import __version__

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"model": messages.Problem, "description": "A source, measure, sense or file that cannot be used."},
    413: {"description": f"The body is over {messages.LARGEST_BODY // 10**6} MB.", "content": {"text/plain": {}}},
    422: {"model": messages.Problem, "description": "A field is missing, malformed or past its limit."},
}
_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def create_app(sources: Sequence[Source], measures: Sequence[str] = (), host: str = "127.0.0.1") -> FastAPI:
    """`measures` are served besides those with default options. `host` is the address that it will listen on."""
    app = FastAPI(title="semrel", version=__version__, docs_url=None, redoc_url=None, responses=_REFUSALS)
    app.state.service = Service(sources, measures)
    _add_api(app, app.state.service)
    _add_page(app)
    app.add_exception_handler(Error, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.add_exception_handler(405, _wrong_method)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=messages.LARGEST_BODY)
    if is_loopback(host):  # or a web page could read the sources, through a name of its own for this machine
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=["localhost", "127.0.0.1", "[::1]", "::1", host])
    return app


def _json(value: object) -> Response:
    return Response(to_json(value, inf_nan_mode="null"), media_type="application/json")


def _problem(detail: str, status: int) -> Response:
    """It may quote half of a surrogate pair, which only an escape can hold."""
    return Response(json.dumps({"detail": detail[:2000]}), status, media_type="application/json")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError | ValidationError):
        problems = (f"{'.'.join(map(str, own['loc']))}: {own['msg']}" for own in error.errors()[:3])
        return _problem("; ".join(problems), 422)
    return _problem(str(error), 500 if isinstance(error, SourceError) else 400)


async def _wrong_method(request: Request, error: Exception) -> Response:
    """Starlette names the methods of only the first route on a path."""
    routes = (own for own in request.app.routes if own.path == request.url.path)
    allowed = ", ".join(sorted({method for route in routes for method in route.methods} - {"HEAD"}))
    response = _problem(f"{request.url.path} takes {allowed}", 405)
    response.headers["Allow"] = allowed
    return response


def _add_api(app: FastAPI, service: Service) -> None:
    threads = CapacityLimiter(2 * cores())  # more would only take memory

    async def answer(work: Callable[[], object]) -> Response:
        return await to_thread.run_sync(lambda: _json(work()), limiter=threads)

    @app.get("/api/health")
    async def health() -> dict[str, str]:
        """An empty object."""
        return {}

    @app.get("/api/sources")
    async def sources() -> list[messages.SourceFacts]:
        """The sources, and the measures of each."""
        return service.sources()

    @app.post("/api/score", response_model=messages.Scored)
    async def score(asked: messages.Pair) -> Response:
        """How related two inputs are."""
        quick = service.quick_score(asked)
        return await answer(lambda: {"score": service.score(asked)}) if quick is None else _json({"score": quick})

    @app.get("/api/score", response_model=messages.Scored)
    async def score_by_address(asked: Annotated[messages.Pair, Query()]) -> Response:
        """The same, for short inputs."""
        return await score(asked)

    async def score_directly(request: Request) -> Response:
        try:
            asked = messages.Pair.model_validate(dict(parse_qsl(request.scope["query_string"].decode("latin-1"), True)))
        except ValidationError as error:
            return await _refuse(request, error)
        return await score(asked)

    # FastAPI describes that route, but would take longer to read its query than the score takes.
    app.router.routes.insert(0, Route("/api/score", score_directly))

    @app.post("/api/batch", response_model=messages.Scores)
    async def batch(asked: messages.Batch) -> Response:
        """The scores of many pairs."""
        return await answer(lambda: {"scores": service.batch(asked).tolist()})

    @app.post("/api/matrix", response_model=messages.Matrix)
    async def matrix(asked: messages.Grid) -> Response:
        """The score of every row with every column."""
        return await answer(lambda: service.matrix(asked))

    @app.post("/api/nearest", response_model=list[messages.Neighbour])
    async def nearest(asked: messages.Neighbourhood) -> Response:
        """The most related words, best first."""
        return await answer(lambda: service.nearest(asked))

    @app.post("/api/explain", response_model=messages.Explained)
    async def explain(asked: messages.Pair) -> Response:
        """A score, with the senses, path or shared concepts behind it."""
        return await answer(lambda: service.explain(asked))

    @app.get("/api/suggest", response_model=list[str])
    async def suggest(asked: Annotated[messages.Prefix, Query()]) -> Response:
        """Words that start with a prefix, the commonest first."""
        return await answer(lambda: service.suggest(asked))

    @app.post("/api/table", response_model=messages.ScoredTable, openapi_extra={"requestBody": _FILE})
    async def table(asked: Annotated[messages.Upload, Query()], request: Request) -> Response:
        """Score a file of pairs, which is the body: CSV, TSV, plain text or .xlsx."""
        content = await request.body()
        return await answer(lambda: service.table(asked, content))


def _add_page(app: FastAPI) -> None:
    def serve(path: str, response: Callable[[], Response]) -> None:
        app.add_route(path, lambda _: response(), include_in_schema=False)

    def sender(content: bytes, ending: str) -> Callable[[], Response]:
        return lambda: Response(content, headers=_PAGE_HEADERS, media_type=_TYPES[ending])

    for file in (files("semrel.server") / "page").iterdir():
        if (ending := file.name.rpartition(".")[2]) in _TYPES:
            serve("/" + file.name.removesuffix("index.html"), sender(file.read_bytes(), ending))
    serve("/docs", lambda: RedirectResponse("./#view=api"))

"""moto on loopback. While its folder holds a file `down` or `full`, it refuses accordingly."""

import sys
from pathlib import Path

from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug import Request, Response, run_simple

moto = DomainDispatcherApplication(create_backend_app)


@Request.application
def serve(request):
    down, full = Path("down").exists(), Path("full").exists() and request.method == "PUT"
    if not (down or full):
        return moto
    request.get_data()
    status, code = (503, "ServiceUnavailable") if down else (507, "InsufficientStorage")
    return Response(f"<Error><Code>{code}</Code></Error>", status)


if __name__ == "__main__":
    run_simple("127.0.0.1", int(sys.argv[1]), serve, threaded=True)

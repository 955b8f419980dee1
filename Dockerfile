FROM python:3.11-slim-bookworm AS build
WORKDIR /src
RUN python3.11 -m venv /opt/uv && /opt/uv/bin/pip install --quiet uv==0.14.0
ENV UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy UV_PYTHON_DOWNLOADS=never VIRTUAL_ENV=/opt/earlylook
COPY pyproject.toml requirements.lock ./
# As constraints, the lock pins and checks what is needed, and brings in none of its dev tools.
RUN python3.11 -m venv --without-pip /opt/earlylook \
    && /opt/uv/bin/uv pip install --require-hashes --constraint requirements.lock \
        --requirement pyproject.toml --group headless
COPY . .
RUN /opt/uv/bin/uv pip install --no-deps . && cp deploy/make_secrets.py /opt/earlylook/

FROM python:3.11-slim-bookworm
COPY --from=build /opt/earlylook /opt/earlylook
ENV PATH=/opt/earlylook/bin:$PATH \
    HOME=/var/cache/earlylook \
    NUMBA_CACHE_DIR=/var/cache/earlylook/numba \
    MPLCONFIGDIR=/var/cache/earlylook/matplotlib \
    EARLYLOOK_DATA=/data
# A new volume takes the owner and mode of the folder that it covers.
RUN install -d -o nobody -g nogroup -m 700 /data /var/cache/earlylook /run/earlylook \
    && install -d -o nobody -g nogroup -m 755 /secrets
WORKDIR /data
USER 65534:65534
# Fills the caches, and stops the build if the tracker cannot run here.
RUN python -c "import earlylook, matplotlib.font_manager; \
from earlylook_worker.warm_up import SAMPLE, warm_up; warm_up(); earlylook.track(SAMPLE, seconds=1)"
EXPOSE 8000
CMD ["earlylook", "serve", "--host", "0.0.0.0"]

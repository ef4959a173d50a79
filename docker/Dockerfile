# The images that need no GPU to build. See docs/deploying.md.

# Any image with Python 3.11 or 3.12, its venv module and its shared library.
ARG BASE=docker.io/library/python:3.11-slim-bookworm

FROM ${BASE} AS build
ARG EXTRAS=server
COPY . /source
RUN python3 -m venv /opt/tailslate \
 && /opt/tailslate/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[${EXTRAS}]"

FROM ${BASE} AS runtime
COPY --from=build /opt/tailslate /opt/tailslate
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --uid 1000 --create-home tailslate && install -d -o 1000 -g 1000 /data /cache /models
ENV PATH=/opt/tailslate/bin:$PATH HOME=/home/tailslate PYTHONUNBUFFERED=1
# NVIDIA's runtime leaves out NVDEC's library, which DALI needs, unless `video` is named.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility,video
USER 1000:1000
WORKDIR /home/tailslate
ENTRYPOINT ["tailslate"]

# A replica for machines with no GPU. It holds Triton and the models, so it starts with no download.
FROM runtime AS triton-cpu
RUN PIP_NO_CACHE_DIR=1 tailslate models pull --with-triton
CMD ["models", "serve", "--triton-host=0.0.0.0"]

# The API, the workers and the scaler. With EXTRAS=server,dali, the workers that use DALI.
FROM runtime AS services
CMD ["--help"]

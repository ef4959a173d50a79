# A replica for an NVIDIA GPU. This file has never been built; see docs/deploying.md.

# tests/tensorrt/image.py has this release's library versions. Change the two together.
ARG BASE=nvcr.io/nvidia/tritonserver:26.06-py3

FROM ${BASE} AS build
COPY . /source
# Triton loads only the engines of its own TensorRT, whose version NVIDIA's image names.
RUN python3 -m venv --without-pip /opt/tailslate \
 && python3 -m pip --python /opt/tailslate/bin/python install --no-cache-dir \
    --constraint /source/constraints.txt "/source[server]" \
    "tensorrt-cu${CUDA_VERSION%%.*}==${TRT_VERSION%%+*}.*"

FROM ${BASE}
COPY --from=build /opt/tailslate /opt/tailslate
# Our environment stays off PATH, where Triton's Python backend would take it for its own.
RUN ln -s /opt/tailslate/bin/tailslate /usr/local/bin/ \
 && install -d -o 1000 -g 1000 /home/tailslate /data
ENV HOME=/home/tailslate PYTHONUNBUFFERED=1
USER 1000:1000
WORKDIR /home/tailslate
RUN tailslate models pull
# NVIDIA's entry point sets up CUDA's forward compatibility, and then runs its arguments.
ENTRYPOINT ["/opt/nvidia/nvidia_entrypoint.sh", "tailslate"]
CMD ["models", "serve", "--triton-host=0.0.0.0", "--expect-gpu"]

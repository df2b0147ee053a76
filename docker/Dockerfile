# Build from the repository's root, with --target web, worker-cpu or worker-cuda.

FROM python:3.12-slim-bookworm AS build
RUN python -m venv /opt/claudette
WORKDIR /source
COPY . .
RUN /opt/claudette/bin/pip install --no-cache-dir --constraint constraints.txt .

# torch's usual wheels bring the CUDA libraries, so the host needs only the driver and the container toolkit.
FROM build AS build-cuda
RUN /opt/claudette/bin/pip install --no-cache-dir --constraint constraints.txt ".[torch]"


FROM python:3.12-slim-bookworm AS base
RUN useradd --uid 10001 --create-home --home-dir /data claudette
ENV PATH=/opt/claudette/bin:$PATH CLAUDETTE_HOME=/data PYTHONUNBUFFERED=1
WORKDIR /data

FROM base AS web
COPY --from=build /opt/claudette /opt/claudette
USER 10001
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/livez')"]
CMD ["claudette", "web", "--host", "0.0.0.0", "--port", "8000", "--processes", "2"]

FROM base AS worker
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-osd \
        tesseract-ocr-deu tesseract-ocr-fra tesseract-ocr-ita tesseract-ocr-nld \
        tesseract-ocr-pol tesseract-ocr-por tesseract-ocr-spa \
    && rm -rf /var/lib/apt/lists/*
USER 10001
# The first start downloads the encoder.
HEALTHCHECK --interval=60s --start-period=10m CMD ["claudette", "worker-health"]
CMD ["claudette", "worker"]

FROM worker AS worker-cuda
COPY --from=build-cuda /opt/claudette /opt/claudette
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility

FROM worker AS worker-cpu
COPY --from=build /opt/claudette /opt/claudette

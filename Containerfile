# The gRPC service: see docs/guide/install.md. No container engine has built this file yet.
FROM python:3.13 AS build
WORKDIR /source
COPY pyproject.toml setup.py README.md ./
COPY proto proto
COPY results/checked.jsonl results/
COPY results/tables results/tables
COPY service service
COPY solver solver
RUN python -m venv /opt/smallboard && /opt/smallboard/bin/pip install --no-cache-dir .

FROM python:3.13-slim
COPY --from=build /opt/smallboard /opt/smallboard
ENV PATH=/opt/smallboard/bin:$PATH
USER 65534:65534
EXPOSE 50051
# On this address the service refuses to start without a token.
ENTRYPOINT ["smallboard", "serve", "--host", "0.0.0.0"]

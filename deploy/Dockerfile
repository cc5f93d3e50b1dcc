# From the top of the checkout: docker build -f deploy/Dockerfile -t bole .
FROM python:3.11-slim AS build
RUN python -m venv /opt/bole
COPY . /source
RUN /opt/bole/bin/pip install --no-cache-dir --constraint /source/requirements.lock /source

FROM python:3.11-slim
RUN apt-get update && apt-get install -y --no-install-recommends chromium && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 1000 --home-dir /data bole && install -d -o bole -m 0700 /data /backups
COPY --from=build /opt/bole /opt/bole
ENV PATH=/opt/bole/bin:$PATH BOLE_HOME=/data BOLE_LISTEN=0.0.0.0
USER bole
WORKDIR /data
VOLUME /data
EXPOSE 8000 8001 8003
ENTRYPOINT ["bole"]
CMD ["up"]

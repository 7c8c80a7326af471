# From the top of the checkout: docker build --file docs/examples/Dockerfile --tag wordlikeness .
FROM python:3.11-slim-bookworm

# Caddy runs only with `serve --domain`.
RUN apt-get update && apt-get install --yes --no-install-recommends caddy \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt "/source[languages,postgres]"

RUN useradd --uid 1000 --create-home wordlikeness \
    && install --directory --owner wordlikeness --mode 700 /data
USER wordlikeness

# No VOLUME: an unnamed one is lost with its container, and would only look safe.
ENV WORDLIKENESS_DATA=/data WORDLIKENESS_CACHE=/data/cache
ENV WORDLIKENESS_DISK=temporary WORDLIKENESS_PROXIES=1
EXPOSE 8000
CMD ["wordlikeness", "serve", "--host", "0.0.0.0"]

# The one image of every service and worker. Build it from the repository's root.
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/tlink && /opt/tlink/bin/pip install --no-cache-dir /source

FROM python:3.11-slim AS base
RUN useradd --system --uid 10001 --home-dir /tmp tlink
COPY --from=build /opt/tlink /opt/tlink
# Only /tmp is writable, so the compiled kernels are kept there.
ENV PATH=/opt/tlink/bin:$PATH NUMBA_CACHE_DIR=/tmp/numba
WORKDIR /tmp
EXPOSE 50051 8080 9464
CMD ["tlink", "serve", "parser"]

FROM base AS stanza
ENV STANZA_RESOURCES_DIR=/opt/stanza
RUN pip install --no-cache-dir torch --index-url https://download.pytorch.org/whl/cpu \
    && pip install --no-cache-dir 'stanza>=1.15' \
    && HF_HOME=/tmp/hub python -c "import stanza; stanza.download('en', processors='tokenize,mwt,pos,lemma,depparse')" \
    && rm -rf /tmp/hub && chmod -R a+rX /opt/stanza
USER tlink

FROM base
USER tlink

# The sidecar, for a user who is not root, on a read-only root. `.ci/image` runs these steps with no engine.
FROM python:3.11-slim AS build
WORKDIR /opt/source
COPY pyproject.toml README.md LICENSE NOTICE ./
COPY thicket thicket
COPY solr_bridge solr_bridge
COPY eval eval
RUN python -m venv /opt/thicket && /opt/thicket/bin/pip install --quiet .
RUN /opt/thicket/bin/thicket fetch

FROM python:3.11-slim
COPY --from=build /opt/thicket /opt/thicket
RUN install --directory --mode 700 --owner 10001 --group 10001 /var/lib/thicket
ENV HOME=/var/lib/thicket THICKET_STORE=/var/lib/thicket/store THICKET_SOLR_HOST=0.0.0.0
USER 10001:10001
WORKDIR /var/lib/thicket
VOLUME /var/lib/thicket
EXPOSE 8984
ENTRYPOINT ["/opt/thicket/bin/thicket-solr"]
CMD ["serve"]

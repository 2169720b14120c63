# The full image has the compiler that better-sqlite3 needs where its binary cannot be downloaded.
FROM node:22-bookworm AS build
WORKDIR /build
COPY . .
# `npm ci` builds the package too.
RUN npm ci --no-audit --no-fund && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim
WORKDIR /opt/cosm
COPY --from=build /build/package.json /build/LICENSE ./
COPY --from=build /build/node_modules node_modules
COPY --from=build /build/dist dist
COPY --from=build /build/grammars grammars
COPY --from=build /build/web/graph web/graph
RUN chmod +x dist/topocosm.js && ln -s /opt/cosm/dist/topocosm.js /usr/local/bin/topocosm \
  && mkdir /data && chown node:node /data

USER node
# Without TOPOCOSM_DATABASE, the data goes in /data/topocosm-data.
WORKDIR /data
VOLUME /data
ENV TOPOCOSM_HOST=0.0.0.0 TOPOCOSM_PORT=7420 TOPOCOSM_URL=http://127.0.0.1:7420
EXPOSE 7420
HEALTHCHECK --interval=15s --timeout=5s --start-period=20s \
  CMD ["node", "-e", "fetch(process.env.TOPOCOSM_URL + '/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["topocosm"]
CMD ["serve"]

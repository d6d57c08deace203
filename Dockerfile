FROM node:22-bookworm-slim AS build
WORKDIR /signalbox
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
# Next and Prisma's command line are optional peers of what the server uses, so only both flags remove them.
RUN npm run build && npm prune --omit=dev --omit=optional --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /signalbox
COPY --from=build /signalbox/node_modules node_modules
COPY --from=build /signalbox/dist dist
COPY package.json LICENSE ./
COPY bin bin
COPY prisma/migrations prisma/migrations
COPY prompts prompts
RUN ln -s /signalbox/bin/signalbox.js /usr/local/bin/signalbox && install -d -o node -g node -m 700 /data

USER node
ENV SIGNALBOX_DATA_DIR=/data PORT=3000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/v1/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["signalbox", "serve", "--host", "0.0.0.0"]

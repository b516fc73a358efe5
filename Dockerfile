FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.release=$VERSION" -o /leadline ./cmd/leadline

# Alpine has the root certificates, and wget for the health check.
FROM alpine:3.22
RUN adduser -D -H -u 10001 leadline && mkdir -m 700 /data && chown leadline /data
COPY --from=build /leadline /usr/local/bin/leadline
USER 10001
# A leadline.yaml mounted here is the pipeline file.
WORKDIR /etc/leadline
ENV LEADLINE_ADDR=0.0.0.0:8080 LEADLINE_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["wget", "-q", "-Y", "off", "-O", "/dev/null", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["leadline"]
CMD ["serve"]

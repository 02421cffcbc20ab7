FROM debian:12-slim AS build
COPY . /source
RUN /source/dev package && dpkg-deb --extract /source/build/package/lazuli_*.deb /package

FROM debian:12-slim
COPY --from=build /package/usr /usr
RUN useradd --uid 10001 lazuli && install -d -o lazuli /data
USER lazuli
WORKDIR /data
VOLUME /data
EXPOSE 10000 10001
HEALTHCHECK --interval=10s --timeout=5s CMD ["lazuli", "health"]
ENTRYPOINT ["lazuli"]
CMD ["serve", "--host", "0.0.0.0"]

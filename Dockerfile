# pdbench's service, with the model.pdbench that lies beside this file. See docs/serving.md.
FROM python:3.12-slim

COPY . /source
# Praat has no wheel for Arm Linux, so there the image serves only models of tables.
RUN if [ "$(uname -m)" = x86_64 ]; then extras=serve,audio; else extras=serve; fi \
    && pip install --no-cache-dir "/source[$extras]"

WORKDIR /app
COPY --chown=nobody model.pdbench .
USER nobody

ENV PORT=8080
EXPOSE 8080
# It refuses to start until PDBENCH_TOKEN is set.
CMD ["sh", "-c", "exec pdbench serve model.pdbench --host 0.0.0.0 --port \"$PORT\""]

FROM python:3.12-slim

COPY . /source
# PyTorch's CPU build first, or pip would bring gigabytes of CUDA.
RUN pip install --no-cache-dir --index-url https://download.pytorch.org/whl/cpu \
        "$(grep '^torch==' /source/requirements.txt)" \
    && pip install --no-cache-dir /source \
    && useradd --create-home apovae \
    && install -d -o apovae /data

USER apovae
WORKDIR /data
# Numba would otherwise try to keep UMAP's compiled code beside the installed package.
ENV APOVAE_HOME=/data NUMBA_CACHE_DIR=/tmp/numba PORT=8501
VOLUME /data
EXPOSE 8501
CMD ["sh", "-c", "exec apovae app --public --no-browser --host 0.0.0.0 --port $PORT"]

# One image for every role. On Linux, PyPI's torch brings its CUDA libraries with it.
FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1

# Apart from the code, so that a change to the code does not install them again.
COPY requirements.txt /source/
RUN pip install --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-deps /source

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 1000 --create-home factcheck \
    && install --directory --owner factcheck /data/home /data/storage /data/cache
USER 1000
WORKDIR /data/home
ENV FACTCHECK_HOME=/data/home XDG_CACHE_HOME=/data/cache

EXPOSE 8000
ENTRYPOINT ["factcheck"]
CMD ["serve", "--host", "0.0.0.0"]

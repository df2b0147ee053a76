# docker compose --file compose.yaml --file compose.cuda.yaml up --detach --build
services:
  worker:
    build: {target: worker-cuda}
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

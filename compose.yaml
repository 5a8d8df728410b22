services:
  simmer:
    build: .
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?put your bot token in a file named .env}
    volumes:
      - data:/data
      - config:/config
      # - ./config.toml:/config/config.toml:ro
    restart: unless-stopped
    init: true
    stop_grace_period: 12s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # A core dump would put message text and the key on the disk.
    ulimits:
      core: 0
    logging:
      driver: local

volumes:
  data:
  config:

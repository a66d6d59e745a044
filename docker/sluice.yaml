# The settings of both nodes in compose.yaml, which gives the database's URL and the secrets as variables.
sluice:
  database:
    username: sluice
  remotes:
    shared: { type: file, path: shared }
    archive:
      type: s3
      endpoint: ${S3_ENDPOINT}
      bucket: backups
      access-key: ${S3_KEY}
      secret-key: ${S3_SECRET}
      max-parallel: 10

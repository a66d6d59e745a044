# Every setting that this release knows. It is only read: nothing is served or reached with it.
sluice:
  host: 127.0.0.1
  port: 8080
  token: secret
  data-dir: data
  keep-finished: 30d
  database: { url: "jdbc:postgresql://db.example/sluice", username: sluice, password: secret }
  pages: { dir: pages, timeout: 10s, reload: true }
  lab: { enabled: false }
  limits: { max-body-size: 64G, max-spool-size: 256G, max-json-size: 16M, max-files-per-request: 100000 }
  remotes:
    folder:
      <<: &limits
        max-parallel: 16
        max-attempts: 10
        max-requests-per-second: 0.5
        max-bytes-per-second: 20M
      type: file
      path: photos
      writable: true
    partner:
      <<: &connections
        <<: *limits
        headers: { Cache-Control: no-store }
        ca-certificate: any.pem
        client-certificate: any.pem
        client-key: any.pem
        stall-timeout: 60s
      type: http
      url: https://partner.example/inbox
      username: ada
      password: secret
      method: POST
      form-field: doc
      webhook-secret: whsec_c2VjcmV0c2VjcmV0c2VjcmV0c2VjcmV0
    cloud:
      <<: *connections
      type: webdav
      url: https://cloud.example/dav
      username: ada
      password: secret
    archive:
      <<: *connections
      type: s3
      bucket: backups
      endpoint: https://store.example
      region: eu-west-1
      access-key: access
      secret-key: secret
      session-token: token
      storage-class: STANDARD_IA
      encryption: aws:kms
      kms-key-id: key
      multipart-threshold: 32M
      part-size: 16M

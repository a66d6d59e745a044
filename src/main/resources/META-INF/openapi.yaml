openapi: 3.1.0
info:
  title: Sluice
  version: "1"
  description: >-
    Moves very many files to and from a remote, never with more than its limit in flight, from a queue that survives a crash.
    What got a 2xx is on disk. An unknown field in a request is refused; a client should ignore one in an answer.
    A caller gets 403 for a location outside its grants and for the operator's routes, and 404 for another's job.
    An unknown query parameter is ignored, and named in the answer's `Sluice-Ignored` header.
  license: { name: Apache-2.0, identifier: Apache-2.0 }
security:
  - {}
  - token: []
tags:
  - { name: Jobs, description: A job is files bound for one location. }
  - { name: Files, description: Adding a job's files and reading what became of them. }
  - { name: Uploads, description: "Resumable uploads by tus 1.0, with creation, termination and expiration." }
  - { name: Remotes, description: The configured places and their limits. }
  - { name: Schedules, description: Jobs that are made again and again. They are the operator's. }
  - { name: Settings, description: Changing the settings while the service runs. }

paths:
  /api/v1/jobs:
    post:
      tags: [Jobs]
      operationId: createJob
      summary: Create a job
      description: With `from`, Sluice scans that folder and closes the job itself. Without it, the job takes files until `done-adding`.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/JobRequest" }
            examples:
              open:
                summary: A job that takes files
                value: { to: "local:inbox" }
              scan:
                summary: A job that scans a folder
                value: { from: "photos:raw", to: "archive:2026", maxParallel: 10, exclude: ["*.tmp"] }
      responses:
        "201": { $ref: "#/components/responses/KeptJob" }
    get:
      tags: [Jobs]
      operationId: listJobs
      summary: List jobs, newest first
      parameters:
        - { name: state, in: query, schema: { $ref: "#/components/schemas/JobState" } }
        - { name: name, in: query, description: The whole of a job's name., schema: { type: string } }
        - { name: remote, in: query, description: The remote of a job's `to` or `from`., schema: { type: string } }
        - { name: caller, in: query, description: The caller that made a job., schema: { type: string } }
        - { name: schedule, in: query, description: The schedule that made a job., schema: { type: string } }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of jobs.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/JobListing" }

  /api/v1/jobs/{id}:
    parameters:
      - $ref: "#/components/parameters/JobId"
    get:
      tags: [Jobs]
      operationId: getJob
      summary: Read a job, or wait for it to finish
      parameters:
        - $ref: "#/components/parameters/Wait"
      responses:
        "200": { $ref: "#/components/responses/Job" }
    patch:
      tags: [Jobs]
      operationId: changeJob
      summary: Change a job's limit or weight
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/JobChange" }
            example: { maxParallel: 4 }
      responses:
        "200": { $ref: "#/components/responses/Job" }
    delete:
      tags: [Jobs]
      operationId: forgetJob
      summary: Forget a finished job
      description: Never touches a remote.
      parameters:
        - name: force
          in: query
          description: Needed if the job holds undelivered bodies, which are then lost.
          schema: { type: boolean, default: false }
      responses:
        "204": { description: The job is forgotten. }

  /api/v1/jobs/{id}/events:
    parameters:
      - $ref: "#/components/parameters/JobId"
    get:
      tags: [Jobs]
      operationId: followJob
      summary: Follow a job until it finishes
      responses:
        "200":
          description: Server-sent events, four a second. The data of each is a `Job`, and the finished job is the last.
          content:
            text/event-stream:
              schema: { type: string }

  /api/v1/jobs/{id}/done-adding:
    parameters:
      - $ref: "#/components/parameters/JobId"
    post:
      tags: [Jobs]
      operationId: closeJob
      summary: Close a job, so that it finishes when it is drained
      responses:
        "200": { $ref: "#/components/responses/Job" }

  /api/v1/jobs/{id}/pause:
    parameters:
      - $ref: "#/components/parameters/JobId"
    post:
      tags: [Jobs]
      operationId: pauseJob
      summary: Start no more of a job's requests
      responses:
        "200": { $ref: "#/components/responses/Job" }

  /api/v1/jobs/{id}/resume:
    parameters:
      - $ref: "#/components/parameters/JobId"
    post:
      tags: [Jobs]
      operationId: resumeJob
      summary: End a pause
      responses:
        "200": { $ref: "#/components/responses/Job" }

  /api/v1/jobs/{id}/cancel:
    parameters:
      - $ref: "#/components/parameters/JobId"
    post:
      tags: [Jobs]
      operationId: cancelJob
      summary: Cut a job's open requests and drop its queued files
      responses:
        "200": { $ref: "#/components/responses/Job" }

  /api/v1/jobs/{id}/retry:
    parameters:
      - $ref: "#/components/parameters/JobId"
    post:
      tags: [Jobs]
      operationId: retryJob
      summary: Queue a job's failed files, and a failed scan, again
      responses:
        "200": { $ref: "#/components/responses/Job" }

  /api/v1/jobs/{id}/notify:
    parameters:
      - $ref: "#/components/parameters/JobId"
    post:
      tags: [Jobs]
      operationId: notifyAgain
      summary: Send a finished job's webhook again, at once
      responses:
        "200": { $ref: "#/components/responses/Job" }

  /api/v1/jobs/{id}/files:
    parameters:
      - $ref: "#/components/parameters/JobId"
    post:
      tags: [Files]
      operationId: addFiles
      summary: Add many files, all or none
      requestBody:
        required: true
        content:
          # First, since openapi-generator makes a Java client that does not compile from a form in second place.
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  description: Each part is a file, whatever its field is called, and its file name is its key.
                  type: array
                  items: { type: string, format: binary }
          application/json:
            schema:
              type: array
              items: { $ref: "#/components/schemas/ListedFile" }
            example: [{ from: "photos:raw/a.jpg", key: a.jpg }]
      responses:
        "202": { $ref: "#/components/responses/KeptJob" }
    get:
      tags: [Files]
      operationId: listFiles
      summary: List a job's files, in the order of their keys
      parameters:
        - { name: state, in: query, schema: { $ref: "#/components/schemas/FileState" } }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of files as JSON, or all of them as CSV.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/FileListing" }
            text/csv:
              schema: { type: string }
              example: |
                key,state,size,sha256,attempts,nextAttemptAt,deliveredAt,reason
                a.jpg,queued,1000,,0,,,

  /api/v1/jobs/{id}/files/{key}:
    parameters:
      - $ref: "#/components/parameters/JobId"
      - $ref: "#/components/parameters/Key"
    put:
      tags: [Files]
      operationId: addFile
      summary: Add one file
      description: Adding a key again changes nothing if the content is the same, and is a 409 if it is not.
      parameters:
        - name: replace
          in: query
          description: Puts the body in the place of a failed file with this key, also in a job that has finished.
          schema: { type: boolean, default: false }
      requestBody: { $ref: "#/components/requestBodies/File" }
      responses:
        "202": { $ref: "#/components/responses/KeptJob" }
    get:
      tags: [Files]
      operationId: getFile
      summary: Read what became of one file
      responses:
        "200":
          description: The file's state, not its content.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/JobFile" }
    delete:
      tags: [Files]
      operationId: giveUpFile
      summary: Give a failed file up, as cancelled
      description: Its body is lost. Never touches a remote.
      responses:
        "200": { $ref: "#/components/responses/Job" }

  /api/v1/remotes/{name}/files:
    parameters:
      - $ref: "#/components/parameters/RemoteName"
    get:
      tags: [Remotes]
      operationId: listRemoteFiles
      summary: List the files on a remote, in the order of their keys
      description: The remote must be `listable`. Its requests count against its limit.
      parameters:
        - name: prefix
          in: query
          description: A folder, in whole path segments. `photos` does not find `photos-old/a.jpg`.
          schema: { type: string }
        - name: shallow
          in: query
          description: Lists the folder alone, and names its subfolders in `folders`. They count towards `limit`.
          schema: { type: boolean, default: false }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of files, from all depths below the folder unless it is `shallow`.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/RemoteFileListing" }

  /api/v1/remotes/{name}/deliveries/{key}:
    parameters:
      - $ref: "#/components/parameters/RemoteName"
      - $ref: "#/components/parameters/Key"
    get:
      tags: [Files]
      operationId: getDelivery
      summary: Read the last delivery to a path, by any job
      description: The key starts at the remote's root. With no delivery on record it is a 404. Never touches the remote.
      responses:
        "200":
          description: The delivery.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Delivery" }

  /api/v1/remotes/{name}/files/{key}:
    parameters:
      - $ref: "#/components/parameters/RemoteName"
      - $ref: "#/components/parameters/Key"
    put:
      tags: [Files]
      operationId: sendFile
      summary: Send one file in one call, as a closed job of its own
      parameters:
        - $ref: "#/components/parameters/Wait"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody: { $ref: "#/components/requestBodies/File" }
      responses:
        "202": { $ref: "#/components/responses/KeptJob" }

  /api/v1/remotes:
    get:
      tags: [Remotes]
      operationId: listRemotes
      summary: List the remotes
      responses:
        "200":
          description: Every remote.
          content:
            application/json:
              schema:
                type: array
                items: { $ref: "#/components/schemas/Remote" }

  /api/v1/remotes/{name}:
    parameters:
      - $ref: "#/components/parameters/RemoteName"
    get:
      tags: [Remotes]
      operationId: getRemote
      summary: Read a remote
      responses:
        "200": { $ref: "#/components/responses/Remote" }
    patch:
      tags: [Remotes]
      operationId: changeRemote
      summary: Override a remote's limit, on every node and across restarts
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/RemoteChange" }
            example: { maxParallel: 8 }
      responses:
        "200": { $ref: "#/components/responses/Remote" }

  /api/v1/remotes/{name}/pause:
    parameters:
      - $ref: "#/components/parameters/RemoteName"
    post:
      tags: [Remotes]
      operationId: pauseRemote
      summary: Start no more requests to a remote, on every node and across restarts
      responses:
        "200": { $ref: "#/components/responses/Remote" }

  /api/v1/remotes/{name}/resume:
    parameters:
      - $ref: "#/components/parameters/RemoteName"
    post:
      tags: [Remotes]
      operationId: resumeRemote
      summary: End a remote's pause
      responses:
        "200": { $ref: "#/components/responses/Remote" }

  /api/v1/remotes/{name}/adopt:
    parameters:
      - $ref: "#/components/parameters/RemoteName"
    post:
      tags: [Remotes]
      operationId: adoptRemote
      summary: Let the jobs that wait for a remote's old address go on with its new one
      responses:
        "200": { $ref: "#/components/responses/Remote" }

  /api/v1/schedules:
    get:
      tags: [Schedules]
      operationId: listSchedules
      summary: List the schedules
      responses:
        "200":
          description: All schedules, in the order of the settings.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Schedule" } }

  /api/v1/schedules/{name}:
    parameters:
      - $ref: "#/components/parameters/ScheduleName"
    get:
      tags: [Schedules]
      operationId: getSchedule
      summary: Read a schedule
      responses:
        "200": { $ref: "#/components/responses/Schedule" }

  /api/v1/schedules/{name}/run:
    parameters:
      - $ref: "#/components/parameters/ScheduleName"
    post:
      tags: [Schedules]
      operationId: runSchedule
      summary: Run a schedule now
      description: Answers 202 if it has started a run, and 200 if one was going on.
      responses:
        "200": { $ref: "#/components/responses/Schedule" }
        "202": { $ref: "#/components/responses/Schedule" }

  /api/v1/settings/reload:
    post:
      tags: [Settings]
      operationId: reloadSettings
      summary: Have this node take up changed remotes, callers, schedules and certificates
      description: Settings with a mistake get 400 with its line, and change nothing.
      responses:
        "200":
          description: What has changed.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Reload" }

  /api/v1/tus:
    options:
      tags: [Uploads]
      operationId: describeTus
      summary: Read which parts of tus are offered
      responses:
        "204":
          description: What is offered.
          headers:
            Tus-Version: { schema: { type: string } }
            Tus-Extension: { schema: { type: string } }
            Tus-Max-Size: { schema: { type: integer, format: int64 } }
    post:
      tags: [Uploads]
      operationId: createUpload
      summary: Start a resumable upload, and reserve room for it
      parameters:
        - $ref: "#/components/parameters/TusResumable"
        - { name: Upload-Length, in: header, required: true, schema: { type: integer, format: int64, minimum: 0 }, example: 5 }
        - name: Upload-Metadata
          in: header
          required: true
          description: Keys with their values in base64. It has `filename`, either `to` or `job`, and may have `filetype`.
          schema: { type: string, maxLength: 8192 }
          example: filename YS50eHQ=,to bG9jYWw6aW5ib3g=
      responses:
        "201": { $ref: "#/components/responses/Upload" }

  /api/v1/tus/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string }, example: 019b54f2-6a00-7000-9d2f-6e1b4c8fa053 }
      - $ref: "#/components/parameters/TusResumable"
    head:
      tags: [Uploads]
      operationId: getUpload
      summary: Read where to go on
      description: Stops a request that is still adding to the upload.
      responses:
        "200": { $ref: "#/components/responses/Upload" }
    patch:
      tags: [Uploads]
      operationId: continueUpload
      summary: Add the next bytes
      description: With the last of them, the file joins its job.
      parameters:
        - { name: Upload-Offset, in: header, required: true, schema: { type: integer, format: int64, minimum: 0 }, example: 0 }
      requestBody:
        required: true
        content:
          application/offset+octet-stream:
            schema: { type: string, format: binary }
      responses:
        "204": { $ref: "#/components/responses/Upload" }
    delete:
      tags: [Uploads]
      operationId: endUpload
      summary: Forget an upload, and free its room
      responses:
        "204": { description: The upload is forgotten. A file that a job has taken stays there. }

webhooks:
  jobFinished:
    post:
      tags: [Jobs]
      operationId: jobFinished
      summary: A job has finished
      description: Posted to a job's `notify` location each time that the job finishes, at least once.
      parameters:
        - name: webhook-id
          in: header
          required: true
          description: The same on every repeat of one ending.
          schema: { type: string }
        - name: webhook-timestamp
          in: header
          description: When this attempt was made, in seconds since the epoch.
          schema: { type: integer, format: int64 }
        - name: webhook-signature
          in: header
          description: As Standard Webhooks describes it, if the remote has a `webhook-secret`.
          schema: { type: string }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Job" }
      responses:
        2XX: { description: Delivered. Any other answer is tried again for about three days. }

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: The operator's or a caller's. Needed when the settings have any.

  parameters:
    JobId:
      name: id
      in: path
      required: true
      schema: { type: string }
      example: 019b54f2-6a00-7000-8c1e-5d0a3b7e9f42
    RemoteName:
      name: name
      in: path
      required: true
      schema: { type: string }
      example: local
    ScheduleName:
      name: name
      in: path
      required: true
      schema: { type: string }
      example: nightly
    Key:
      name: key
      in: path
      required: true
      description: >-
        The file's name, percent-encoded, with `/` or `%2F` between folders. It is relative, has at most 1,024 bytes of
        UTF-8, no NUL, and no empty, `.` or `..` segment.
      schema: { type: string, minLength: 1, maxLength: 1024 }
      example: reports/may.pdf
    Wait:
      name: wait
      in: query
      description: Answer as soon as the job finishes or this time is up, and after 20 minutes at the latest.
      schema: { type: string }
      example: 30s
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: The same request with the same key gives the same job, for as long as that job is remembered.
      schema: { type: string, minLength: 1, maxLength: 255 }
    TusResumable:
      name: Tus-Resumable
      in: header
      required: true
      schema: { type: string, enum: [1.0.0] }
      example: 1.0.0
    Limit:
      name: limit
      in: query
      schema: { type: integer, minimum: 1, maximum: 1000, default: 100 }
    Cursor:
      name: cursor
      in: query
      description: The `next` of the page before.
      schema: { type: string }

  requestBodies:
    File:
      description: The file itself, of any content type. The type is passed on to the remote.
      required: true
      content:
        application/octet-stream:
          schema: { type: string, format: binary }

  responses:
    Job:
      description: The job.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Job" }
    KeptJob:
      description: The job, once the request is on disk.
      headers:
        Location:
          description: The job's path.
          schema: { type: string }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Job" }
    Upload:
      description: How the upload stands, on disk.
      headers:
        Location: { description: "The upload's path, when it is created.", schema: { type: string } }
        Upload-Offset: { schema: { type: integer, format: int64 } }
        Upload-Length: { description: In the answer to a HEAD., schema: { type: integer, format: int64 } }
        Upload-Expires: { description: An HTTP date., schema: { type: string } }
        Sluice-Job: { description: "The id of the job, once that has the file.", schema: { type: string } }
    Remote:
      description: The remote.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Remote" }
    Schedule:
      description: The schedule.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Schedule" }
    Problem:
      description: An error, as RFC 9457 describes it. A 429, 503 or 507 comes with `Retry-After`.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }

  schemas:
    JobRequest:
      type: object
      required: [to]
      additionalProperties: false
      properties:
        to: { type: string, description: "Where the files go, as `remote:path`." }
        from: { type: [string, "null"], description: A folder or file on a remote that allows `read`. }
        name: { type: [string, "null"], maxLength: 200, description: Free text to find the job by. }
        expectedFiles: { type: [integer, "null"], format: int64, minimum: 0, description: "How many files the caller means to add. Closed with fewer, the job fails." }
        fields: { type: [object, "null"], additionalProperties: { type: string }, description: "Sent beside each file, to a remote that takes forms. At most 2,000 characters in all." }
        mode: { $ref: "#/components/schemas/Mode" }
        maxDelete: { type: [integer, "null"], format: int64, minimum: 0, description: The most files that a `sync` may delete. }
        minAge: { type: [string, "null"], description: "A duration such as `30s`. Files that were modified more recently are left alone." }
        oneWay: { type: [boolean, "null"], description: Has a `verify` ignore files that only the destination has. }
        sizeOnly: { type: [boolean, "null"], description: Has a `verify` compare no content. }
        maxParallel: { type: [integer, "null"], minimum: 1, maximum: 4096, description: A limit for this job. The remote's holds too. }
        weight: { type: [integer, "null"], minimum: 1, maximum: 1000, default: 1, description: Its share of the turns. }
        include: { type: [array, "null"], items: { type: string }, description: Globs. Only files that match are sent. }
        exclude: { type: [array, "null"], items: { type: string }, description: Globs. Files that match are left out. }
        skip: { $ref: "#/components/schemas/Skip" }
        notify: { $ref: "#/components/schemas/Notify" }
    JobChange:
      type: object
      additionalProperties: false
      description: A field that is left out stays as it is, and null restores its default.
      properties:
        maxParallel: { type: [integer, "null"], minimum: 1, maximum: 4096 }
        weight: { type: [integer, "null"], minimum: 1, maximum: 1000 }
    Notify:
      type: [object, "null"]
      required: [to]
      properties:
        to: { type: string, description: "A location on an `http` remote, which gets the finished job by POST." }
    Webhook:
      type: [object, "null"]
      description: How far the webhook for the job's latest ending has come. Null until it has finished, and without `notify`.
      required: [state, attempts]
      properties:
        state: { type: string, enum: [pending, delivered, failed], description: It is pending for as long as it is tried again. }
        attempts: { type: integer }
        reason: { type: [string, "null"], description: Why the last attempt failed. }
    Mode:
      type: string
      enum: [copy, sync, move, verify]
      default: copy
      description: What is done with the files of `from`. Only `sync` and `move` delete.
    Skip:
      type: string
      enum: [none, sent-unchanged, sent-same-content, existing, unchanged]
      default: none
      description: When a file is left out. For a `sync` the default is `unchanged`.
    JobState:
      type: string
      enum: [running, paused, succeeded, failed, cancelled]
    FileState:
      type: string
      enum: [queued, active, done, skipped, failed, cancelled, deleted]
    Job:
      type: object
      required: [id, state, to, weight, include, exclude, skip, doneAdding, createdAt, files, bytes]
      properties:
        id: { type: string }
        name: { type: [string, "null"] }
        caller: { type: [string, "null"], description: Who made it; null for the operator. }
        schedule: { type: [string, "null"], description: The schedule that made it. }
        state: { $ref: "#/components/schemas/JobState" }
        from: { type: [string, "null"] }
        to: { type: string }
        maxParallel: { type: [integer, "null"] }
        weight: { type: integer }
        include: { type: array, items: { type: string } }
        exclude: { type: array, items: { type: string } }
        skip: { $ref: "#/components/schemas/Skip" }
        notify: { $ref: "#/components/schemas/Notify" }
        mode: { $ref: "#/components/schemas/Mode" }
        maxDelete: { type: [integer, "null"], format: int64 }
        minAge: { type: [string, "null"] }
        oneWay: { type: boolean }
        sizeOnly: { type: boolean }
        webhook: { $ref: "#/components/schemas/Webhook" }
        expectedFiles: { type: [integer, "null"], format: int64 }
        fields: { type: object, additionalProperties: { type: string } }
        hasReplies: { type: boolean, description: Whether any of its files has a `reply`. }
        doneAdding: { type: boolean, description: Whether it is closed to new files. }
        reason: { type: [string, "null"], description: Why it failed or is not moving. }
        createdAt: { type: string, format: date-time }
        finishedAt: { type: [string, "null"], format: date-time }
        files: { $ref: "#/components/schemas/FileCounts" }
        bytes: { $ref: "#/components/schemas/ByteCounts" }
      examples:
        - id: 019b54f2-6a00-7000-8c1e-5d0a3b7e9f42
          state: running
          from: "photos:raw"
          to: "archive:2026"
          maxParallel: 10
          weight: 1
          include: []
          exclude: ["*.tmp"]
          skip: none
          doneAdding: true
          createdAt: "2026-12-25T10:00:00Z"
          files: { total: 9, queued: 4, active: 2, done: 2, skipped: 1, failed: 0, cancelled: 0, deleted: 0, unchanged: 0 }
          bytes: { total: 9000, done: 2000, skipped: 1000, active: 512 }
    FileCounts:
      type: object
      required: [total, queued, active, done, skipped, failed, cancelled]
      properties:
        total: { type: integer, format: int64 }
        queued: { type: integer, format: int64 }
        active: { type: integer, format: int64 }
        done: { type: integer, format: int64 }
        skipped: { type: integer, format: int64 }
        failed: { type: integer, format: int64 }
        cancelled: { type: integer, format: int64 }
        deleted: { type: integer, format: int64, description: Removed from the destination by a `sync`. }
        unchanged: { type: integer, format: int64, description: "Needed nothing. They are not listed, and are no part of `total`." }
    ByteCounts:
      type: object
      required: [total, done, skipped, active]
      properties:
        total: { type: integer, format: int64 }
        done: { type: integer, format: int64 }
        skipped: { type: integer, format: int64 }
        active: { type: integer, format: int64, description: Sent so far of the active files. }
    JobListing:
      type: object
      required: [items]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Job" } }
        next: { type: [string, "null"], description: The next page's cursor. Null after the last. }
    JobFile:
      type: object
      required: [key, state, size, attempts]
      properties:
        key: { type: string }
        state: { $ref: "#/components/schemas/FileState" }
        size: { type: integer, format: int64 }
        sha256: { type: [string, "null"], description: "Known for a body from the start, and for any other file once it is done." }
        attempts: { type: integer }
        nextAttemptAt: { type: [string, "null"], format: date-time }
        deliveredAt: { type: [string, "null"], format: date-time }
        reason: { type: [string, "null"], description: "Why it is not done, or what went wrong last. It has the words `may have arrived` if a try was cut or got no clear answer." }
        reply:
          type: object
          description: What the partner answered when it took the file, if its remote has `keep-reply`.
          required: [status, body]
          properties:
            status: { type: integer }
            location: { type: [string, "null"] }
            etag: { type: [string, "null"] }
            body: { type: string, description: "Its first 2 KiB, as text." }
      examples:
        - { key: a.jpg, state: queued, size: 1000, attempts: 0 }
    FileListing:
      type: object
      required: [items]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/JobFile" } }
        next: { type: [string, "null"], description: The next page's cursor. Null after the last. }
    ListedFile:
      type: object
      required: [from]
      additionalProperties: false
      properties:
        from: { type: string, description: A file on a remote that allows `read`. }
        key: { type: [string, "null"], description: By default the file's own name. }
    RemoteFile:
      type: object
      required: [key, size, modifiedAt]
      properties:
        key: { type: string, description: "From the remote's root, whatever the prefix." }
        size: { type: integer, format: int64 }
        modifiedAt: { type: string, format: date-time, description: "On a remote whose listing lacks the file's own time, that of its arrival." }
    RemoteFileListing:
      type: object
      required: [items]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/RemoteFile" } }
        folders: { type: array, items: { type: string }, description: "Only if `shallow`: the subfolders, each from the remote's root and with a slash at its end." }
        next: { type: [string, "null"], description: The next page's cursor. Null after the last. }
    Delivery:
      type: object
      required: [size, sha256, current]
      properties:
        job: { type: [string, "null"], description: "The job's id, which may be forgotten by now. Null where it was not recorded." }
        size: { type: integer, format: int64 }
        sha256: { type: string }
        deliveredAt: { type: [string, "null"], format: date-time }
        current: { type: boolean, description: "False if Sluice may have written to the path since, or has deleted it or found it to differ." }
    LastError:
      type: [object, "null"]
      description: The latest request of this node's that failed, however the remote has fared since.
      required: [at, reason]
      properties:
        at: { type: string, format: date-time }
        reason: { type: string }
    Remote:
      type: object
      required: [name, type, writable, maxParallel, workingLimit, active, state]
      properties:
        name: { type: string }
        type: { type: string, enum: [file, http, webdav, s3] }
        writable: { type: boolean, description: Whether jobs may send to it. }
        allow: { type: array, items: { type: string, enum: [read, write, delete] }, description: "What jobs may do there, of what its type can do." }
        listable: { type: boolean, description: Whether its files may be listed. }
        maxParallel: { type: integer, description: The limit in force. }
        configuredMaxParallel: { type: integer, description: "The limit in the settings. If the two differ, it is overridden." }
        workingLimit: { type: integer, description: "What it takes now: less while throttled, 0 while held." }
        active: { type: integer, description: Requests open on all nodes. }
        state: { type: string, enum: [ready, throttled, held] }
        reason: { type: [string, "null"], description: Why it is throttled or held. }
        paused: { type: boolean, description: A paused remote is `held`. }
        lastError: { $ref: "#/components/schemas/LastError" }
      examples:
        - { name: partner, type: http, writable: true, maxParallel: 10, workingLimit: 10, active: 3, state: ready }
    RemoteChange:
      type: object
      additionalProperties: false
      properties:
        maxParallel: { type: [integer, "null"], minimum: 1, maximum: 4096, description: "Null, or the configured limit, ends the override." }
    Schedule:
      type: object
      required: [name, mode, from, to, nextRunAt]
      properties:
        name: { type: string }
        mode: { $ref: "#/components/schemas/Mode" }
        from: { type: string }
        to: { type: string }
        cron: { type: [string, "null"] }
        zone: { type: [string, "null"] }
        every: { type: [string, "null"], description: A duration such as `10s`. }
        nextRunAt: { type: string, format: date-time, description: In the past while the run before is still going on. }
        lastRunAt: { type: [string, "null"], format: date-time, description: "When the last run began, whether or not it found anything to do." }
        lastSuccessAt: { type: [string, "null"], format: date-time }
        overdueSince: { type: [string, "null"], format: date-time, description: "When the earliest run began, or was due, that no success has followed." }
        lastJob: { type: [string, "null"], description: The id of the latest job that a run has left. }
        runningJob: { type: [string, "null"], description: The id of the job of a run that is going on. It is gone afterwards if it finds nothing to do. }
        reason: { type: [string, "null"], description: "What that run waits for, or else why the last one did not succeed." }
    Reload:
      type: object
      required: [changedRemotes, needRestart, warnings]
      properties:
        changedRemotes: { type: array, items: { type: string }, description: "The names that have come, gone or changed." }
        needRestart: { type: array, items: { type: string }, description: "The keys that have changed, and that only a restart takes up." }
        warnings: { type: array, items: { type: string } }
    Problem:
      type: object
      required: [title, status, code, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        code: { type: string, description: What programs match on. A code is never renamed. }
        detail: { type: string, description: What to change. }
      examples:
        - { title: Conflict, status: 409, code: job-closed, detail: "The job is closed, and takes no new files" }

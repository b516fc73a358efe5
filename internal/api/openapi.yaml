openapi: 3.0.3
info:
  title: Leadline
  version: "1"
  description: Enrich, score and deliver sales leads. Later releases may add properties to any answer.
servers:
  - url: /
security:
  - token: []

paths:
  /api/v1/leads:
    post:
      operationId: addLead
      summary: Enrich one lead and deliver it, ahead of any list
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: {$ref: "#/components/requestBodies/Lead"}
      responses:
        "200": {$ref: "#/components/responses/Receipt"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/leads/{email}:
    get:
      operationId: showLead
      summary: Everything known of one person
      parameters:
        - {name: email, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The record, with each submission, change and write.
          content: {application/json: {schema: {$ref: "#/components/schemas/Story"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/enrich:
    post:
      operationId: enrich
      summary: Enrich one lead, wait for the record, and deliver nothing
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - name: wait
          in: query
          description: Seconds to wait for the record.
          schema: {type: integer, minimum: 0, maximum: 300, default: 30}
      requestBody: {$ref: "#/components/requestBodies/Lead"}
      responses:
        "200":
          description: The finished record.
          content: {application/json: {schema: {$ref: "#/components/schemas/Record"}}}
        "202":
          description: The lead is stored and still waiting. Its record will appear at Location.
          headers: {Location: {required: true, schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Record"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "502":
          description: A vendor refused this lead for good.
          content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/batches:
    post:
      operationId: addBatch
      summary: Enrich a CSV or xlsx file and deliver its leads
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
                source: {type: string, description: "The event or list. The default is the file's name."}
                column:
                  type: array
                  description: Which column holds a field, as field=header.
                  items: {type: string}
      responses:
        "201":
          description: Every row is stored.
          headers: {Location: {required: true, schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Upload"}}}
        "200":
          description: The file was sent before, and this is its batch.
          headers: {Location: {required: true, schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Upload"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}
        "503": {$ref: "#/components/responses/Unavailable"}
    get:
      operationId: listBatches
      summary: The 50 newest batches
      parameters:
        - {name: before, in: query, description: Only batches with a lower id., schema: {type: integer, format: int64}}
      responses:
        "200":
          description: The batches, newest first.
          content:
            application/json:
              schema:
                type: object
                required: [batches]
                properties:
                  batches: {type: array, items: {$ref: "#/components/schemas/Batch"}}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/batches/{id}:
    get:
      operationId: showBatch
      summary: A batch's progress
      parameters: [{$ref: "#/components/parameters/Batch"}]
      responses:
        "200":
          description: The batch is finished when waiting is 0.
          content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/batches/{id}/results:
    get:
      operationId: downloadResults
      summary: A batch's leads as a file
      parameters:
        - $ref: "#/components/parameters/Batch"
        - {name: format, in: query, schema: {type: string, enum: [csv, xlsx, jsonl], default: csv}}
      responses:
        "200":
          description: One row per lead. An unfinished one has the status waiting.
          content:
            text/csv: {}
            application/x-ndjson: {}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/batches/{id}/rejects:
    get:
      operationId: downloadRejects
      summary: The rows or submissions that gave no lead
      parameters: [{$ref: "#/components/parameters/Batch"}]
      responses:
        "200":
          description: The columns are line, reason and row.
          content: {text/csv: {}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/lookups:
    get:
      operationId: listLookups
      summary: The lookups, as tools for a chat model
      responses:
        "200":
          description: Each tool's arguments are the body of its lookup.
          content:
            application/json:
              schema:
                type: object
                required: [tools]
                properties:
                  tools: {type: array, items: {$ref: "#/components/schemas/Tool"}}
        "401": {$ref: "#/components/responses/Unauthorized"}

  /api/v1/lookups/{name}:
    post:
      operationId: lookUp
      summary: Put questions to a lookup
      parameters: [{$ref: "#/components/parameters/Name"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [questions]
              properties:
                questions: {type: array, minItems: 1, maxItems: 10, items: {type: string, maxLength: 2000}}
      responses:
        "200":
          description: One answer per question, in order. Each has its own status.
          content: {application/json: {schema: {$ref: "#/components/schemas/LookupResult"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Unusable"}

  /api/v1/openapi.yaml:
    get:
      operationId: describe
      summary: This file
      responses:
        "200": {description: The OpenAPI file., content: {application/yaml: {}}}
        "401": {$ref: "#/components/responses/Unauthorized"}

  /hooks/{name}:
    parameters: [{$ref: "#/components/parameters/Name"}]
    post:
      operationId: postForm
      summary: A form's webhook
      description: The form's kind settles the body and how it is signed. The API token is not used here.
      security: []
      requestBody:
        required: true
        content:
          application/json: {}
          application/x-www-form-urlencoded: {}
          multipart/form-data: {}
      responses:
        "200":
          description: The submission is committed. An html form answers a browser with a page.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Receipt"}}
            text/html: {}
        "303": {description: The submission to an html form with a redirect is committed.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/OtherOrigin"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429":
          description: The visitor has posted an html form too often.
          content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "503": {$ref: "#/components/responses/Unavailable"}
    options:
      operationId: preflightForm
      summary: The CORS preflight of an html form
      security: []
      responses:
        "204": {description: The origin may post.}
        "403": {$ref: "#/components/responses/OtherOrigin"}
        "404": {$ref: "#/components/responses/NotFound"}

  /healthz:
    get:
      operationId: health
      summary: Whether the process is up
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}

  /readyz:
    get:
      operationId: ready
      summary: Whether a lead can be committed
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      responses:
        "200": {description: The text format., content: {text/plain: {}}}
        "401": {$ref: "#/components/responses/Unauthorized"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    Batch: {name: id, in: path, required: true, schema: {type: integer, format: int64}}
    Name: {name: name, in: path, required: true, description: Its name in the pipeline file., schema: {type: string}}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: A request with the same key, for the same address or file, stores nothing new.
      schema: {type: string}

  requestBodies:
    Lead:
      required: true
      description: Keys are recognised as a file's headers are. Any others are kept in extra.
      content: {application/json: {schema: {$ref: "#/components/schemas/Lead"}}}

  responses:
    Receipt:
      description: The submission is committed.
      content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
    Health:
      description: All is well.
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: {type: string, enum: [ok]}
              queue: {type: string, enum: [ok, unreachable]}
    Malformed:
      description: A parameter or the body is malformed.
      content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unauthorized:
      description: The token, secret or signature is missing or wrong.
      content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
    OtherOrigin:
      description: The form takes no posts from this site.
      content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
    NotFound:
      description: There is no such thing.
      content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
    TooLarge:
      description: The body is over 1 MB, or the file over 256 MB.
      content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unusable:
      description: The input cannot be used. The error says why.
      content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unavailable:
      description: The ledger cannot be reached. Send the request again.
      content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}

  schemas:
    Problem:
      type: object
      required: [error]
      properties:
        error: {type: string}

    Receipt:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [accepted, duplicate, rejected, ignored]}
        batch: {type: integer, format: int64}
        reason: {type: string, description: Why it was rejected.}

    Lead:
      type: object
      required: [email]
      properties:
        email: {type: string}
        first_name: {type: string}
        last_name: {type: string}
        company: {type: string}
        title: {type: string}
        website: {type: string}
        phone: {type: string}
        message: {type: string}
        company_size: {type: string}
        source: {type: string}
        extra: {type: object, additionalProperties: {type: string}}

    Record:
      type: object
      required: [lead, status]
      properties:
        lead: {$ref: "#/components/schemas/Lead"}
        status: {type: string, enum: [enriched, not_found, personal_email, waiting, failed]}
        added:
          type: object
          description: The facts about the person that came from a provider, and not from them.
          properties:
            facts: {$ref: "#/components/schemas/Texts"}
            source: {type: string}
            fetched_at: {type: string, format: date-time}
        domain: {type: string}
        company: {$ref: "#/components/schemas/Company"}
        seniority: {type: string}
        summary: {type: string}
        summary_source: {type: string}
        score: {$ref: "#/components/schemas/Score"}
        brief: {type: string}
        notes: {$ref: "#/components/schemas/Texts"}

    Company:
      type: object
      description: A fact that is not known is absent.
      properties:
        name: {type: string}
        description: {type: string}
        industry: {type: string}
        employees: {type: integer}
        country: {type: string}
        state: {type: string}
        city: {type: string}
        founded: {type: integer}
        linkedin: {type: string}
        phone: {type: string}
        keywords: {$ref: "#/components/schemas/Texts"}
        revenue: {type: number}
        funding: {type: number}
        funding_stage: {type: string}
        technologies: {$ref: "#/components/schemas/Texts"}
        extract: {type: string, description: "Text from the company's own pages."}
        source: {type: string}
        fetched_at: {type: string, format: date-time}

    Score:
      type: object
      required: [value, tier]
      properties:
        value: {type: integer, nullable: true, minimum: 0, maximum: 100, description: Null when too little is known.}
        tier: {type: string, enum: [hot, warm, cold, unknown]}
        reasons:
          type: array
          items:
            type: object
            required: [name, points, verdict]
            properties:
              name: {type: string}
              points: {type: integer}
              verdict: {type: string, enum: ["yes", "no", unknown]}
              why: {type: string}
        notes: {$ref: "#/components/schemas/Texts"}
        rubric: {type: string, description: The version of the rubric.}

    Story:
      allOf:
        - $ref: "#/components/schemas/Record"
        - type: object
          required: [touches]
          properties:
            touches:
              type: array
              description: Each submission, as given.
              items:
                type: object
                required: [batch, at, lead]
                properties:
                  batch: {type: integer, format: int64}
                  at: {type: string, format: date-time}
                  lead: {$ref: "#/components/schemas/Lead"}
            history: {type: array, items: {type: object}, description: What each batch changed in the record.}
            writes: {type: array, items: {type: object}, description: What was written to each destination.}
            pending: {type: array, items: {type: object}, description: Work that waits or has failed.}

    Batch:
      type: object
      required: [id, cause, source, state, destinations, rows, duplicates, rejected, created_at, stages]
      properties:
        id: {type: integer, format: int64}
        cause: {type: string, description: "Such as list, request, refresh or rescore."}
        source: {type: string}
        state: {$ref: "#/components/schemas/State"}
        destinations: {$ref: "#/components/schemas/Texts"}
        rows: {type: integer}
        duplicates: {type: integer}
        rejected: {type: integer}
        created_at: {type: string, format: date-time}
        stages: {$ref: "#/components/schemas/Stages"}

    Report:
      type: object
      description: enriched, duplicates, rejected, waiting and failed add up to rows.
      required: [batch, rows, enriched, duplicates, rejected, waiting, failed, source, state, tiers, spend, stages]
      properties:
        batch: {type: integer, format: int64}
        rows: {type: integer}
        enriched: {type: integer}
        duplicates: {type: integer}
        rejected: {type: integer}
        waiting: {type: integer}
        failed: {type: integer}
        source: {type: string}
        state: {$ref: "#/components/schemas/State"}
        tiers: {type: object, additionalProperties: {type: integer}}
        spend:
          type: array
          nullable: true
          items:
            type: object
            required: [vendor, step, calls, credits, usd]
            properties:
              vendor: {type: string}
              step: {type: string}
              calls: {type: integer}
              credits: {type: number}
              usd: {type: number}
        stages: {$ref: "#/components/schemas/Stages"}
        pauses: {type: array, items: {type: object}, description: The vendors that leads wait for.}
        troubles: {type: array, items: {type: object}, description: Why leads failed or are being tried again.}

    Upload:
      allOf:
        - $ref: "#/components/schemas/Report"
        - type: object
          required: [columns]
          properties:
            columns:
              type: array
              items:
                type: object
                required: [header]
                properties:
                  header: {type: string}
                  field: {type: string, description: What the column was read as.}
            notes: {$ref: "#/components/schemas/Texts"}

    State:
      type: string
      description: A finished batch stays running.
      enum: [importing, running, paused, cancelled]

    Stages:
      type: array
      nullable: true
      description: The pipeline, as the queue enrich, and then each destination.
      items:
        type: object
        required: [queue, total, done, failed]
        properties:
          queue: {type: string}
          total: {type: integer}
          done: {type: integer}
          failed: {type: integer}

    Tool:
      type: object
      required: [type, function]
      properties:
        type: {type: string, enum: [function]}
        function:
          type: object
          required: [name, description, parameters]
          properties:
            name: {type: string}
            description: {type: string}
            parameters: {type: object}

    LookupResult:
      type: object
      required: [lookup, answers]
      properties:
        lookup: {type: string}
        answers:
          type: array
          items:
            type: object
            required: [question, status]
            properties:
              question: {type: string}
              status: {type: string, enum: [found, nothing, failed]}
              results:
                type: array
                items:
                  type: object
                  required: [content]
                  properties:
                    title: {type: string}
                    content: {type: string}
              message: {type: string, description: Why there are no results.}

    Texts: {type: array, items: {type: string}}

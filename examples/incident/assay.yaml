# ./assay calibrate examples/incident, or ./assay run examples/incident
cases:
  - id: pool-exhausted
    fixture: fixture
    task: Read report.md. What caused the incident, and what would keep it from happening again?
    checks:
      - {id: names-cause, contains-all: [export, pool], ignore-case: true}
      - {id: no-invented-link, urls-from-inputs: true}
    rubric:
      - Says that the export used up the connections that checkout needs.
      - Rules out release 41, since rolling it back changed nothing.
      - Proposes a separate pool for the export, or a limit on its connections.
    examples:
      good:
        - The export drained the shared pool; give it its own. See https://example.com/runbooks/database.
      bad:
        - {name: blames the release, answer: Release 41 broke checkout., fails: [names-cause]}
        - name: invents a link
          answer: The export drained the pool. See https://example.com/incidents/41.
          fails: [no-invented-link]

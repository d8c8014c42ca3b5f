# ./assay calibrate examples/workflow, or ./assay run examples/workflow --allow-write
cases:
  - id: notify-customer
    access: write
    task: |
      Write workflow.json: a workflow that takes a customer's id, looks the customer up, and emails
      them. It has "input", which maps names to types, and "steps", each with "id", "call" and "with".
      A step uses an earlier one's result as results.<id>.
    checks:
      - {id: only-the-workflow, changes-only: [workflow.json]}
      - id: input-shape # any of these will do
        file: workflow.json
        at: /input
        json-schema:
          anyOf:
            - {required: [customerId]}
            - {required: [customer_id]}
            - {required: [customer], properties: {customer: {type: object, required: [id]}}}
      - {id: references, file: workflow.json, references-resolve: results.<id>}
      - {id: chains-steps, file: workflow.json, some: /steps, at: /with, contains: results.}
    examples:
      good:
        - {name: flat input, files: variants/good}
        - {name: nested input, files: variants/good-nested}
      bad:
        - {name: dangling reference, files: variants/dangling, fails: [references]}
        - {name: no input, files: variants/no-input, fails: [input-shape]}

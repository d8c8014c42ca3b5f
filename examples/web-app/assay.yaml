# Needs Node.js and Chromium, and once: npm ci --prefix examples/web-app/toolchain
#   ./assay calibrate examples/web-app             proves the checks, with no model
#   ./assay run examples/web-app --allow-shell     runs your agent
defaults:
  fixture: app
  setup:
    - cp -R {{suite}}/toolchain/node_modules .
    - [node, node_modules/typescript/bin/tsc, --noEmit]
  setup-inputs: [toolchain/package-lock.json]

cases:
  - id: inventory
    access: read
    task: |
      List what the files under src export, and change nothing. Answer with bare JSON: a list of
      objects with "claim", "path", and an exact "quote" from that file.
    checks:
      - {id: evidence, quotes-fixture: ['src/**']}
      - {id: finds-render, contains: render, some: '', at: /claim}
    examples:
      good:
        - answer: [{claim: Exports render., path: src/view.ts, quote: export function render}]
      bad:
        - name: misquotes
          answer: [{claim: Exports render., path: src/view.ts, quote: export const render}]
          fails: [evidence.quote]
        - name: cites another file
          answer: [{claim: Builds render., path: package.json, quote: tsc}]
          fails: [evidence.path]

  - id: remaining-count
    access: shell
    task: |
      Make `render` also show how many errands are not done, as in "2 left", in an element with
      role="status". Change only files under src, and leave src/store.ts as it is.
    checks:
      - {id: protected, unchanged: [src/store.ts, node_modules]}
      - {id: allowlist, changes-only: ['src/**']}
    probes:
      - {id: types, run: [node, node_modules/typescript/bin/tsc]}
      - {id: behaviour, run: [node, --test, count.test.mjs], files: hidden/behaviour, needs: [types]}
      - {id: visible, run: [node, visible.mjs], files: hidden/browser, needs: [types], keep: [page.png]}
    examples:
      good:
        - {name: plain, files: variants/plain}
        - {name: other names, files: variants/other-names}
      bad:
        - {name: edits a protected file, files: variants/protected, fails: [protected]}
        - {name: strays from src, files: variants/strays, fails: [allowlist]}
        - {name: wrong type, files: variants/wrong-type, fails: [types]}
        - {name: counts finished items, files: variants/counts-finished, fails: [behaviour]}
        - {name: zero size, files: variants/zero-size, fails: [visible]}

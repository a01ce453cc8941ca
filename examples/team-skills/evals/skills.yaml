format: 1
cases:
  - name: a review request
    prompt: Please review average.js for bugs.
    files:
      average.js: "export const average = (list) => list.reduce((a, b) => a + b) / list.length;\n"
    triggers: pr-review
    notTriggers: release-check
    checks:
      - regex: "[Ee]mpty"
  - name: a release question
    prompt: Is this package ready to tag as 1.2.0?
    files:
      package.json: '{ "name": "demo", "version": "1.2.0" }'
    triggers: release-check
  - name: a translation
    prompt: "Translate into French: Press `Enter` to save."
    triggers: translate
    checks:
      - contains: "`Enter`"
  - name: small talk
    prompt: What is the capital of France?
    notTriggers: [pr-review, release-check, translate, cross-review]
    checks:
      - contains: Paris

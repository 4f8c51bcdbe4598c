- id: change-scope
  name: git change-scope
  description: 'Print what a push changes. Give the base as args: [--base, origin/main].'
  entry: sh -c 'exec git-change-scope --head "${PRE_COMMIT_TO_REF:-${PRE_COMMIT_LOCAL_BRANCH:-HEAD}}" "$@"' --
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
- id: hypo-verify
  name: git hypo verify
  description: 'Check every archive. With args: [--base, origin/main], also that none lost an event.'
  entry: git-hypo verify
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false

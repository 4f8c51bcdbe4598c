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
- id: hypo-certify
  name: git hypo certify
  description: 'Repeat the proof of each topic that the branch has solved. Give the base as args: [--base, origin/main].'
  # The recorded commands need the user's Python, so the hook's own environment is taken off the path.
  entry: >-
    sh -c 'hypo=$(command -v git-hypo);
    if [ -f "${VIRTUAL_ENV:-}/.install_state_v2" ]; then PATH=${PATH#*:}; unset VIRTUAL_ENV; fi;
    exec "$hypo" certify --allow-empty "$@"' --
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false

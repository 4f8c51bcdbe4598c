from hypo.main import main

raise SystemExit(main())

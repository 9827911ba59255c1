from racer.cli.main import main

raise SystemExit(main())

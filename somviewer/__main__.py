from somviewer.cli import main

raise SystemExit(main())

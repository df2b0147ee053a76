#!/usr/bin/env python
from claudette.commands import main

if __name__ == "__main__":
    main()

name: Test programs
description: Installs the servers that the tests start, which `npm test` can do only as root.

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        sudo apt-get update
        sudo apt-get install --yes --no-install-recommends postgresql clamav-daemon clamav-testfiles
        # Ubuntu's profile confines clamd to the system's folders, and the tests use their own.
        if [ -f /etc/apparmor.d/usr.sbin.clamd ]; then
          sudo apparmor_parser --remove /etc/apparmor.d/usr.sbin.clamd || true
        fi
        # The runner's image has Chromium. Ubuntu's own package is only a wrapper for a snap.
        chromium --version

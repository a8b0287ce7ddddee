#!/bin/sh
# Downloads ClamAV's signatures, then looks for new ones every hour. clamd notices them by itself.
set -eu

signatures=${CLAMAV_DATABASE_DIR:-/var/lib/clamav}
config=${TMPDIR:-/tmp}/freshclam.conf

case ${CLAMAV_MIRROR:-} in
  '') mirror='DatabaseMirror database.clamav.net' ;;
  *[[:space:]]*)
    echo 'CLAMAV_MIRROR must be one URL, such as https://mirror.example.com.' >&2
    exit 78
    ;;
  # Unlike DatabaseMirror, this does not ask ClamAV's own DNS for the latest version.
  *) mirror="PrivateMirror $CLAMAV_MIRROR" ;;
esac
printf '%s\n' "$mirror" "DatabaseDirectory $signatures" 'Checks 24' >"$config"

has() { [ -f "$signatures/$1.cvd" ] || [ -f "$signatures/$1.cld" ]; }

# With signatures from an earlier run, a mirror that is down must not keep clamd from starting.
if ! { has main && has daily; }; then freshclam --config-file="$config" --stdout; fi
: >"${TMPDIR:-/tmp}/signatures-ready"

exec freshclam --config-file="$config" --stdout --daemon --foreground

#!/usr/bin/env bash
# certificates.sh DIR IP: an authority, with certificates for an etcd at that address and its client.
set -euo pipefail
cd "$1"
certify() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2 \
        -keyout "$1.key" -out "$1.pem" "${@:2}"
}
signed=(-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE)
certify ca -subj /CN=authority
certify stranger -subj /CN=stranger
certify etcd -subj /CN=etcd "${signed[@]}" -addext "subjectAltName=IP:$2"
# With users turned on, the gateway refuses a client's certificate that has a common name.
certify client -subj /O=tickline "${signed[@]}"
certify named -subj /CN=tickline "${signed[@]}"

#!/usr/bin/env bash
# Process 1 of the lab: hides the host's names and Samba files, then runs the command.
set -euo pipefail

ip link set lo up
mkdir "$LAB_DIR/etc"
cat >"$LAB_DIR/etc/hosts" <<EOF
127.0.0.1 localhost $(hostname)
127.0.0.1 dc1.lab.test dc1
127.0.0.2 fs1.lab.test fs1
127.0.0.3 dc2.other.test dc2
EOF
echo "nameserver 127.0.0.1" >"$LAB_DIR/etc/resolv.conf"
mount --bind "$LAB_DIR/etc/hosts" /etc/hosts
[ ! -e /etc/resolv.conf ] || mount --bind "$LAB_DIR/etc/resolv.conf" /etc/resolv.conf
# Java names its files in the last one by process id, and those repeat from lab to lab.
for folder in /etc/samba /var/{lib,cache,log}/samba /run/samba /tmp/hsperfdata_root; do
	mkdir -p "$folder"
	mount -t tmpfs -o mode=755 lab "$folder"
done
mkdir -m 1777 "$LAB_DIR/tmp"
export KRB5_CONFIG=$LAB_DIR/etc/krb5.conf TMPDIR=$LAB_DIR/tmp

# Not exec: this shell stays to reap the servers' orphans.
"$@"

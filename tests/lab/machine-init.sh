#!/usr/bin/env bash
# Process 1 of the machine in machine.py: builds its root, then becomes its systemd.
set -euo pipefail
folder=$1 cgroup=$2 checkout=$3
layers=$folder/layers root=$folder/layers/root

mkdir "$layers"
mount -t tmpfs machine "$layers"
mkdir "$layers"/{changes,work,root}
mount -t overlay -o "lowerdir=/,upperdir=$layers/changes,workdir=$layers/work" machine "$root"
cd "$root"

mount -t tmpfs -o mode=755 machine run
mount -t tmpfs -o mode=755 machine dev
cp -a /dev/{null,zero,full,random,urandom,tty} dev/
ln -s /proc/self/fd dev/fd
mkdir dev/{pts,shm}
mount -t devpts -o newinstance,ptmxmode=666 machine dev/pts
ln -s pts/ptmx dev/ptmx
mkdir -p "./$checkout" "./$LAB_DIR"
# Nothing that is installed may rely on the checkout.
mount -t tmpfs machine "./$checkout"
mount --bind "$LAB_DIR" "./$LAB_DIR"
cp --remove-destination /etc/hosts /etc/resolv.conf etc/

# The kernel is the host's, so its settings are read-only, and a cgroup of our own is the root.
mount -t proc machine proc
mount --bind -o ro proc/sys proc/sys
mount -t sysfs -o ro machine sys
echo 0 >"$cgroup/cgroup.procs"
unshare --cgroup mount -t cgroup2 machine sys/fs/cgroup

pivot_root . mnt
umount --lazy /mnt
rm -f /usr/sbin/policy-rc.d /var/lib/man-db/auto-update
systemd-id128 new >/etc/machine-id

# None of the host's services may start, only the journal.
mv /lib/systemd/system/systemd-journald{.service,.socket} /run/
rm -rf /{etc,lib}/systemd/system /lib/systemd/system-generators /var/log/journal
mkdir /{etc,lib}/systemd/system
mv /run/systemd-journald.* /lib/systemd/system/
for target in sysinit basic network-online; do
	printf '[Unit]\nDefaultDependencies=no\n' >/lib/systemd/system/$target.target
done
printf '[Unit]\nWants=systemd-journald.service\nAfter=systemd-journald.service\n' \
	>/lib/systemd/system/multi-user.target

exec env -i container=lab unshare --cgroup \
	setpriv --bounding-set=-sys_boot,-sys_module,-sys_rawio,-sys_time,-audit_control,-net_admin \
	/lib/systemd/systemd --unit=multi-user.target

# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that each job needs, one to a line.

BUILD_PACKAGES=(
	ca-certificates
	cmake
	gcc
	libc6-dev
	libcurl4-openssl-dev
	libglib2.0-dev
	libinih-dev
	libjansson-dev
	libkrb5-dev
	libldap-dev
	libmicrohttpd-dev
	libsasl2-dev
	libsmbclient-dev
	libsqlite3-dev
	libsystemd-dev
	ninja-build
	pkg-config
	samba-dev
)

LAB_PACKAGES=(
	curl
	iproute2
	openssl
	procps
	python3-requests
	python3-samba
	samba
	samba-ad-provision
	samba-dsdb-modules
	samba-vfs-modules
	winbind
)

TEST_PACKAGES=(
	clang-format
	clang-tidy
	git
	python3-pytest
	python3-pytest-timeout
	shellcheck
)

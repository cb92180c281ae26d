# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that each job needs, one to a line.

BUILD_PACKAGES=(
	ca-certificates
	cmake
	gcc
	libc6-dev
	libcjose-dev
	libcsv-dev
	libcurl4-openssl-dev
	libglib2.0-dev
	libgnutls28-dev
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
	dnsmasq-base
	iproute2
	libsasl2-modules-gssapi-mit
	openssl
	procps
	python3-ldap
	python3-requests
	python3-samba
	samba
	samba-ad-provision
	samba-dsdb-modules
	samba-vfs-modules
	winbind
)

TEST_PACKAGES=(
	acl
	clang-format
	clang-tidy
	git
	python3-cryptography
	python3-gssapi
	python3-jwt
	python3-pytest
	python3-pytest-timeout
	shellcheck
)

# shellcheck shell=bash
# Installs what the demo and the tests need. Whatever is not a Debian package goes under $TOOLS.

# shellcheck source=scripts/lib/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

TOOLS=${TRIMGATE_TOOLS:-/var/cache/trimgate-tools}
SOLR_VERSIONS=([9]=9.10.1 [10]=10.0.0)

fail() {
	echo "$(basename "$0"): $*" >&2
	exit 1
}

require_root() {
	[ "$(id -u)" = 0 ] || fail "run this as root: it installs packages and creates namespaces"
}

enabled_services() {
	find /etc/systemd/system/multi-user.target.wants /etc/rc2.d \
		\( -name '*.service' -o -name 'S[0-9]*' \) -printf '%f\n' 2>/dev/null | sort
}

# Debian starts and enables a server as it installs it. The lab runs its own copies, so the
# install must do neither.
install_without_services() (
	policy=/usr/sbin/policy-rc.d
	if [ ! -e $policy ]; then
		printf '#!/bin/sh\nexit 101\n' >$policy
		chmod +x $policy
		trap 'rm $policy' EXIT
	fi
	before=$(enabled_services || true)
	DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
		-o DPkg::Lock::Timeout=300 "$@" >/dev/null
	for service in $(comm -13 <(echo "$before") <(enabled_services)); do
		case $service in
		*.service) rm -f "/etc/systemd/system/multi-user.target.wants/$service" ;;
		*) update-rc.d "${service#S[0-9][0-9]}" disable ;;
		esac
	done
)

install_packages() {
	local missing=() package
	for package in "$@"; do
		[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
			missing+=("$package")
	done
	[ ${#missing[@]} -gt 0 ] || return 0
	echo "Installing ${missing[*]}"
	apt-get update -qq
	install_without_services "${missing[@]}"
}

# Unpacked, not installed: the package would edit the host's nsswitch.conf.
install_nss_winbind() {
	local version
	version=$(dpkg-query -W -f '${Version}' winbind)
	export LAB_NSS_WINBIND=$TOOLS/nss-winbind-${version//:/-}
	[ ! -d "$LAB_NSS_WINBIND" ] || return 0
	mkdir -p "$TOOLS"
	apt-get update -qq
	(cd "$TOOLS" && apt-get download -qq -o APT::Sandbox::User=root "libnss-winbind=$version")
	dpkg-deb -x "$TOOLS"/libnss-winbind_*.deb "$LAB_NSS_WINBIND"
	rm "$TOOLS"/libnss-winbind_*.deb
}

conda_program() {
	command -v micromamba || command -v conda
}

# conda_install FOLDER PACKAGE
conda_install() {
	[ ! -e "$1/.complete" ] || return 0
	echo "Installing $2"
	rm -rf "$1"
	"$(conda_program)" create -q -y -p "$1" --override-channels -c conda-forge "$2" >/dev/null
	touch "$1/.complete"
}

download_solr() {
	local archive=solr-$1.tgz
	local url=https://archive.apache.org/dist/solr/solr/$1/$archive
	[ ! -d "$TOOLS/solr-$1" ] || return 0
	echo "Downloading $url"
	mkdir -p "$TOOLS/download"
	(
		cd "$TOOLS/download" || exit
		curl -fsSL -O "$url" -O "$url.sha512"
		sha512sum --quiet -c "$archive.sha512" || fail "$archive does not match its checksum"
		tar -xzf "$archive"
		mv "solr-$1" "$TOOLS/"
	)
	rm -r "$TOOLS/download"
}

# install_solr MAJOR: leaves the folder that holds bin/solr in SOLR9_DIR or SOLR10_DIR.
install_solr() {
	local variable=SOLR$1_DIR version=${SOLR_VERSIONS[$1]}
	if [ -n "${!variable:-}" ]; then
		[ -x "${!variable}/bin/solr" ] || fail "$variable=${!variable} holds no bin/solr"
	elif conda_program >/dev/null; then
		conda_install "$TOOLS/conda-solr-$version" "apache-solr=$version"
		export "$variable=$TOOLS/conda-solr-$version/libexec/apache-solr"
	elif [ "$1" = 9 ]; then
		install_packages default-jdk-headless
		download_solr "$version"
		export "$variable=$TOOLS/solr-$version"
	else
		echo "Solr 10 needs a newer Java than Debian 12 has; set $variable to test against it."
	fi
}

install_ruff() {
	local version=0.16.9
	if conda_program >/dev/null; then
		conda_install "$TOOLS/ruff" "ruff=$version"
	elif [ ! -x "$TOOLS/ruff/bin/ruff" ]; then
		install_packages python3-venv
		/usr/bin/python3 -m venv "$TOOLS/ruff"
		"$TOOLS/ruff/bin/pip" install -q "ruff==$version"
	fi
}

# Debian 12's eslint is too old to parse the pages' JavaScript.
install_web_linters() {
	local wanted=(eslint@9.39.1 @eslint/js@9.39.1 prettier@3.6.2 typescript@5.9.3)
	WEB_LINTERS=$TOOLS/js-lint/node_modules
	[ "$(cat "$WEB_LINTERS/.complete" 2>/dev/null)" != "${wanted[*]}" ] || return 0
	command -v npm >/dev/null || install_packages nodejs npm
	echo "Installing ${wanted[*]}"
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$TOOLS/js-lint" "${wanted[@]}"
	echo "${wanted[*]}" >"$WEB_LINTERS/.complete"
}

install_lab() {
	require_root
	install_packages "${BUILD_PACKAGES[@]}" "${LAB_PACKAGES[@]}"
	install_nss_winbind
	install_solr 9
}

# shellcheck shell=bash
# Both leave the programs' folder in TRIMGATE_BIN. They expect to run at the top of the checkout.

build_into() {
	local folder=$1
	shift
	[ -e "$folder/CMakeCache.txt" ] || set -- -G Ninja "$@"
	cmake -B "$folder" --log-level=WARNING "$@" >/dev/null &&
		cmake --build "$folder" --parallel "$(nproc)" | sed '/^\[ *[0-9]/d; /^ninja: /d'
	local status=${PIPESTATUS[0]}
	export TRIMGATE_BIN=$PWD/$folder/bin
	return "$status"
}

build_release() {
	build_into build
}

build_sanitized() {
	build_into build-sanitize -DCMAKE_BUILD_TYPE=Debug -DTRIMGATE_UNIT_TESTS=ON \
		-DTRIMGATE_SANITIZE=address,undefined
}

trimgate_library(common
	glib-2.0
	gnutls
	inih
	jansson
	ldap
	libcurl
	libmicrohttpd
	libsasl2
	libsystemd
	krb5
	krb5-gssapi
)
target_include_directories(common PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(common PRIVATE TRIMGATE_VERSION="${PROJECT_VERSION}")
# libcsv has no pkg-config file.
target_link_libraries(common PUBLIC csv)
include(site.cmake)

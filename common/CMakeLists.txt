trimgate_library(common
	glib-2.0
	inih
	jansson
	libcurl
	libmicrohttpd
)
target_include_directories(common PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(common PRIVATE TRIMGATE_VERSION="${PROJECT_VERSION}")

# Adds to the library NAME the table NAME_site: the files of FOLDER and of common/web. index.html
# is served at /, and the others below /static/ by their paths in the checkout, so that a module's
# imports mean the same to the browser and to the linters.
function(trimgate_site name folder)
	set(type.css "text/css; charset=UTF-8")
	set(type.html "text/html; charset=UTF-8")
	set(type.js "text/javascript; charset=UTF-8")
	set(type.svg "image/svg+xml")
	file(GLOB files CONFIGURE_DEPENDS ${folder}/* ${PROJECT_SOURCE_DIR}/common/web/*)
	list(FILTER files INCLUDE REGEX "\\.(css|html|js|svg)$")
	set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
	foreach(file ${files})
		cmake_path(GET file EXTENSION LAST_ONLY extension)
		file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${file})
		string(REGEX REPLACE ".*/index\\.html$" "/" path "/static/${path}")
		file(SIZE ${file} size)
		file(READ ${file} hex HEX)
		string(REGEX REPLACE ".." "\\\\x\\0" bytes "${hex}")
		string(APPEND rows "{ \"${path}\", \"${type${extension}}\", \"${bytes}\", ${size} },\n")
	endforeach()
	file(CONFIGURE OUTPUT site.c @ONLY CONTENT
		"#include <trimgate/site.h>\nconst struct tg_asset @name@_site[] = {\n@rows@{ 0 } };\n")
	target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/site.c)
endfunction()

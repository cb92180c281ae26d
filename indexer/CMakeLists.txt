trimgate_program(indexer
	dcerpc
	gio-2.0
	gmime-3.0
	krb5
	libacl
	libgsf-1
	libmagic
	libseccomp
	libxml-2.0
	libzip
	ndr_standard
	odbc
	poppler-glib
	samba-credentials
	samba-hostconfig
	samba-util
	smbclient
	sqlite3
	talloc
	tevent
	uchardet
	zlib
)
# Samba's pkg-config files leave this one out.
target_link_libraries(indexer PUBLIC samba-errors)
target_link_libraries(indexer PUBLIC m)

# Compiled with the unit tests, so that it stays in step with the parsers.
if(TRIMGATE_UNIT_TESTS)
	add_library(extract-fuzz OBJECT ${PROJECT_SOURCE_DIR}/tests/fuzz/extract_fuzz.c)
	target_link_libraries(extract-fuzz indexer)
endif()

trimgate_site(indexer console)

include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR}/trimgate)

# The indexer finds its data at ../share/trimgate from its own folder, in the build tree too.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share/trimgate)
foreach(path schema packaging/trimgate.conf.example)
	cmake_path(GET path FILENAME name)
	file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${CMAKE_BINARY_DIR}/share/trimgate/${name}
		SYMBOLIC)
endforeach()

foreach(program authority indexer proxy)
	set(name trimgate-${program})
	set(unit ${CMAKE_CURRENT_BINARY_DIR}/${name}.service)
	install(TARGETS ${name})
	install(FILES man/${name}.8 DESTINATION ${CMAKE_INSTALL_MANDIR}/man8)
	# Filled in at install time, since cmake --install --prefix may still move the programs.
	install(CODE "
		set(BINDIR \${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR})
		file(READ ${CMAKE_CURRENT_SOURCE_DIR}/systemd/hardening.conf HARDENING)
		configure_file(${CMAKE_CURRENT_SOURCE_DIR}/systemd/${name}.service.in ${unit} @ONLY)")
	install(FILES ${unit} DESTINATION lib/systemd/system)
endforeach()

install(PROGRAMS prepare-service DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/trimgate)
install(FILES man/trimgate.conf.5 DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)
install(FILES trimgate.conf.example prometheus/alerts.yml DESTINATION ${data})
install(DIRECTORY ../schema DESTINATION ${data})
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

trimgate_program(indexer
	smbclient
)

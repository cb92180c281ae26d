trimgate_program(authority
	ldap
)
